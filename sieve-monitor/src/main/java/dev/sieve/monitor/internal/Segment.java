package dev.sieve.monitor.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A TCP segment in a captured packet. Checksums are not looked at, since a network card usually adds them after the
 * capture.
 *
 * @param source the sender's address and port
 * @param data what the capture has of the content, in the packet's own array
 */
record Segment(Endpoint source, Endpoint target, int sequence, int acknowledged, int flags, ByteBuffer data) {
    /** An IPv4 address is in {@code low}. */
    record Endpoint(long high, long low, int port) implements Comparable<Endpoint> {
        @Override
        public int compareTo(Endpoint other) {
            if (port != other.port) return Integer.compare(port, other.port);
            return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
        }
    }

    private static final int FIN = 1;
    private static final int SYN = 2;
    private static final int RST = 4;
    private static final int ACK = 16;

    private static final int TCP = 6;
    private static final int TCP_HEADER_BYTES = 20;
    private static final int IPV4_HEADER_BYTES = 20;
    private static final int IPV6_HEADER_BYTES = 40;
    private static final int ETHERNET = 1;

    boolean isSyn() {
        return (flags & SYN) != 0;
    }

    boolean isAck() {
        return (flags & ACK) != 0;
    }

    boolean isFin() {
        return (flags & FIN) != 0;
    }

    boolean isReset() {
        return (flags & RST) != 0;
    }

    /** Returns the length of the header of one of tcpdump.org's link types, or -1 for one that is not known here. */
    static int linkHeaderBytes(int linkType) {
        return switch (linkType) {
            case ETHERNET -> 14;
            case 0, 108 -> 4; // The loopback of BSD and macOS.
            case 12, 14, 101, 228, 229 -> 0; // Bare IP.
            case 113 -> 16; // Linux's "any" interface.
            case 276 -> 20; // Its second version.
            default -> -1;
        };
    }

    /** Returns null unless the packet is TCP over IP, with all of its headers. */
    static @Nullable Segment of(int linkType, ByteBuffer packet) {
        int at = linkHeaderBytes(linkType);
        if (at < 0 || packet.limit() < at + IPV4_HEADER_BYTES) return null;
        if (linkType == ETHERNET || linkType == 113) {
            while (isVlanTag(packet.getChar(at - 2)) && packet.limit() >= at + 4 + IPV4_HEADER_BYTES) at += 4;
            if (packet.getChar(at - 2) != 0x0800 && packet.getChar(at - 2) != 0x86dd) return null;
        }
        ByteBuffer ip = packet.slice(at, packet.limit() - at);
        return switch ((ip.get(0) & 0xff) >> 4) {
            case 4 -> ofIpv4(ip);
            case 6 -> ofIpv6(ip);
            default -> null;
        };
    }

    private static boolean isVlanTag(int type) {
        return type == 0x8100 || type == 0x88a8 || type == 0x9100;
    }

    private static @Nullable Segment ofIpv4(ByteBuffer ip) {
        boolean laterFragment = (ip.getChar(6) & 0x1fff) != 0;
        if (ip.get(9) != TCP || laterFragment) return null;
        return ofTcp(ip, 4 * (ip.get(0) & 0xf), ip.getChar(2), 0, ip.getInt(12), 0, ip.getInt(16));
    }

    private static @Nullable Segment ofIpv6(ByteBuffer ip) {
        if (ip.limit() < IPV6_HEADER_BYTES) return null;
        int at = IPV6_HEADER_BYTES;
        int next = ip.get(6);
        // These are the hop-by-hop, routing and destination options.
        while ((next == 0 || next == 43 || next == 60) && at + 2 <= ip.limit()) {
            next = ip.get(at);
            at += 8 + 8 * (ip.get(at + 1) & 0xff);
        }
        if (next != TCP) return null;
        int length = ip.getChar(4) == 0 ? 0 : IPV6_HEADER_BYTES + ip.getChar(4);
        return ofTcp(ip, at, length, ip.getLong(8), ip.getLong(16), ip.getLong(24), ip.getLong(32));
    }

    private static @Nullable Segment ofTcp(
            ByteBuffer ip, int at, int ipBytes, long sourceHigh, long sourceLow, long targetHigh, long targetLow) {
        // A length of 0 is left for the network card to fill in. Any other cuts off the link's padding.
        int end = ipBytes == 0 ? ip.limit() : Math.min(ip.limit(), ipBytes);
        if (at + TCP_HEADER_BYTES > end) return null;
        int data = at + 4 * ((ip.get(at + 12) & 0xff) >> 4);
        if (data < at + TCP_HEADER_BYTES || data > end) return null;
        return new Segment(
                new Endpoint(sourceHigh, sourceLow, ip.getChar(at)),
                new Endpoint(targetHigh, targetLow, ip.getChar(at + 2)),
                ip.getInt(at + 4),
                ip.getInt(at + 8),
                ip.get(at + 13),
                ip.slice(data, end - data));
    }
}
