package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import io.pkts.buffer.Buffers;
import io.pkts.frame.PcapGlobalHeader;
import io.pkts.frame.PcapRecordHeader;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the packets of a capture, one at a time. The pkts library reads pcap's headers. It does not know pcapng, whose
 * blocks are read here after the IETF's draft-ietf-opsawg-pcapng.
 */
final class Packets {
    /** The system may join segments into packets of half of this before a capture sees them. */
    private static final int MAX_PACKET_BYTES = 1 << 20;

    private static final int MAX_INTERFACES = 4096;
    private static final int SECTION = 0x0a0d0d0a;
    private static final int BYTE_ORDER_MAGIC = 0x1a2b3c4d;
    private static final int INTERFACE = 1;
    private static final int OBSOLETE_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int ENHANCED_PACKET = 6;
    private static final int BLOCK_FRAME_BYTES = 12;
    private static final int PACKET_HEADER_BYTES = 20;

    /** The capture cannot be read beyond this point. */
    static final class DamagedException extends IOException {
        DamagedException(String what) {
            super(what);
        }
    }

    /** The kind of link that the last packet came from. */
    int linkType;

    private final DataInputStream in;
    private final @Nullable PcapGlobalHeader pcap;
    private final List<Integer> linkTypes = new ArrayList<>();
    private ByteOrder order = ByteOrder.BIG_ENDIAN;
    private byte[] buffer = new byte[2048];

    Packets(InputStream capture) throws IOException {
        in = new DataInputStream(new BufferedInputStream(capture, 256 * 1024));
        in.mark(PcapGlobalHeader.SIZE);
        byte[] start = in.readNBytes(PcapGlobalHeader.SIZE);
        if (start.length < PcapGlobalHeader.SIZE) throw noCapture();
        if (ByteBuffer.wrap(start).getInt() == SECTION) {
            in.reset();
            pcap = null;
            return;
        }
        try {
            pcap = PcapGlobalHeader.parse(Buffers.wrap(start));
        } catch (IllegalArgumentException unknownMagic) {
            throw noCapture();
        }
        // The upper bits describe a checksum at the end of each packet.
        linkType = pcap.getDataLinkType() & 0xffff;
    }

    private static SieveException noCapture() {
        return new SieveException(
                SieveException.Kind.USAGE,
                "this is not a capture in pcap or pcapng format; give what tcpdump -w wrote, and unpack it if it is compressed");
    }

    /** Returns the next packet, which is valid until the next call, or null at the end. */
    @Nullable
    ByteBuffer next() throws IOException {
        try {
            while (!isAtEnd()) {
                ByteBuffer packet = pcap != null ? record(pcap) : block();
                if (packet != null) return packet.slice();
            }
            return null;
        } catch (EOFException e) {
            throw new DamagedException("it ends in the middle of a packet");
        }
    }

    private boolean isAtEnd() throws IOException {
        in.mark(1);
        boolean end = in.read() < 0;
        in.reset();
        return end;
    }

    private ByteBuffer record(PcapGlobalHeader file) throws IOException {
        byte[] header = new byte[PcapRecordHeader.SIZE];
        in.readFully(header);
        return read(new PcapRecordHeader(file.getByteOrder(), Buffers.wrap(header)).getCapturedLength());
    }

    private @Nullable ByteBuffer block() throws IOException {
        // Every block has its type, its length and at least four bytes more.
        in.mark(BLOCK_FRAME_BYTES);
        ByteBuffer head = read(BLOCK_FRAME_BYTES);
        if (head.getInt(0) == SECTION) {
            boolean big = head.order(ByteOrder.BIG_ENDIAN).getInt(8) == BYTE_ORDER_MAGIC;
            order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
            linkTypes.clear();
        }
        int type = head.order(order).getInt(0);
        long length = Integer.toUnsignedLong(head.getInt(4));
        if (length < BLOCK_FRAME_BYTES) throw new DamagedException("a block is too short");
        if (type != INTERFACE && type != OBSOLETE_PACKET && type != SIMPLE_PACKET && type != ENHANCED_PACKET) {
            in.skipNBytes(length - BLOCK_FRAME_BYTES);
            return null;
        }
        in.reset();
        ByteBuffer body = read(length)
                .limit((int) length - Integer.BYTES)
                .position(2 * Integer.BYTES)
                .slice()
                .order(order);
        if (body.limit() < (type == INTERFACE || type == SIMPLE_PACKET ? Integer.BYTES : PACKET_HEADER_BYTES))
            throw new DamagedException("a block is too short");
        if (type == INTERFACE) {
            if (linkTypes.size() == MAX_INTERFACES) throw new DamagedException("it has too many interfaces");
            linkTypes.add(Short.toUnsignedInt(body.getShort(0)));
            return null;
        }
        int from = type == SIMPLE_PACKET ? Integer.BYTES : PACKET_HEADER_BYTES;
        int source = type == SIMPLE_PACKET ? 0 : type == OBSOLETE_PACKET ? body.getShort(0) : body.getInt(0);
        int captured = type == SIMPLE_PACKET ? Math.min(body.getInt(0), body.limit() - from) : body.getInt(12);
        if (source < 0 || source >= linkTypes.size() || captured < 0 || captured > body.limit() - from)
            throw new DamagedException("a packet does not fit its block");
        linkType = linkTypes.get(source);
        return body.position(from).limit(from + captured);
    }

    private ByteBuffer read(long length) throws IOException {
        if (length < 0 || length > MAX_PACKET_BYTES) throw new DamagedException("a packet is over 1 MiB long");
        if (buffer.length < length) buffer = new byte[(int) length];
        in.readFully(buffer, 0, (int) length);
        return ByteBuffer.wrap(buffer, 0, (int) length).order(order);
    }
}
