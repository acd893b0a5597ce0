package dev.sieve.monitor;

import dev.sieve.internal.protocol.PlainJoin;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Writes recorded streams as the captures that loopback never gives: reordered, lossy, and from other kinds of link. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated here.
record Wiretap(Link link, boolean ipv6, boolean pcapng, ByteOrder order) {
    static final Wiretap USUAL = new Wiretap(Link.ETHERNET, false, false, ByteOrder.LITTLE_ENDIAN);

    private static final int FIN = 1;
    private static final int SYN = 2;
    private static final int ACK = 16;

    /** So that the sequence numbers wrap round. */
    private static final int FIRST_SEQUENCE = -2000;

    /** The link types of tcpdump.org, and where each has its protocol number. */
    enum Link {
        BSD_LOOPBACK(0, 4, -1),
        ETHERNET(1, 14, 12),
        VLAN(1, 18, 16),
        RAW(101, 0, -1),
        ANY(113, 16, 14),
        ANY_V2(276, 20, 0);

        final int type;
        final int headerBytes;
        final int protocolAt;

        Link(int type, int headerBytes, int protocolAt) {
            this.type = type;
            this.headerBytes = headerBytes;
            this.protocolAt = protocolAt;
        }
    }

    /** Cuts each stream into the packets of a connection of its own. */
    List<byte[]> packets(List<byte[]> streams, Random random, int maxSegmentBytes) {
        List<byte[]> packets = new ArrayList<>();
        int port = 40_000;
        for (byte[] stream : streams) {
            packets.add(packet(++port, -1, SYN, new byte[0]));
            for (int at = 0, to; at < stream.length; at = to) {
                to = Math.min(
                        stream.length, at == 0 ? PlainJoin.OPENING_BYTES : at + 1 + random.nextInt(maxSegmentBytes));
                packets.add(packet(port, at, ACK, Arrays.copyOfRange(stream, at, to)));
            }
            packets.add(packet(port, stream.length, FIN | ACK, new byte[0]));
        }
        return packets;
    }

    private byte[] packet(int port, int offset, int flags, byte[] data) {
        ByteBuffer out = ByteBuffer.allocate(link.headerBytes + (ipv6 ? 48 : 20) + 20 + data.length);
        if (link.protocolAt >= 0) out.putChar(link.protocolAt, (char) (ipv6 ? 0x86dd : 0x0800));
        if (link == Link.VLAN) out.putChar(12, (char) 0x8100);
        out.position(link.headerBytes);
        if (ipv6) {
            // An empty header of destination options comes before TCP.
            out.putInt(6 << 28)
                    .putChar((char) (28 + data.length))
                    .put((byte) 60)
                    .put((byte) 64);
            out.putLong(0).putLong(1).putLong(0).putLong(1).putLong(6L << 56);
        } else {
            out.putChar((char) 0x4500)
                    .putChar((char) (40 + data.length))
                    .putInt(0)
                    .putInt(0x40060000);
            out.putInt(0x7f000001).putInt(0x7f000001);
        }
        out.putChar((char) port)
                .putChar((char) 7483)
                .putInt(FIRST_SEQUENCE + offset)
                .putInt(0);
        return out.putChar((char) (0x5000 | flags))
                .putChar((char) 0xffff)
                .putInt(0)
                .put(data)
                .array();
    }

    byte[] file(List<byte[]> packets) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        if (pcapng) {
            block(
                    file,
                    0x0a0d0d0a,
                    buffer(16)
                            .putInt(0x1a2b3c4d)
                            .putShort((short) 1)
                            .putShort((short) 0)
                            .putLong(-1));
            block(file, 1, buffer(8).putShort((short) link.type));
        } else {
            ByteBuffer header =
                    buffer(24).putInt(0xa1b2c3d4).putShort((short) 2).putShort((short) 4);
            file.writeBytes(header.putLong(0).putInt(65_535).putInt(link.type).array());
        }
        for (byte[] packet : packets) {
            ByteBuffer record =
                    pcapng ? buffer(20 + (packet.length + 3) / 4 * 4).putInt(0) : buffer(16 + packet.length);
            record.putLong(0).putInt(packet.length).putInt(packet.length).put(packet);
            if (pcapng) block(file, 6, record);
            else file.writeBytes(record.array());
        }
        return file.toByteArray();
    }

    private void block(ByteArrayOutputStream file, int type, ByteBuffer body) {
        int length = 12 + body.capacity();
        file.writeBytes(buffer(length)
                .putInt(type)
                .putInt(length)
                .put(body.array())
                .putInt(length)
                .array());
    }

    private ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(order);
    }
}
