package dev.sieve.bench.peers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.jna.LastErrorException;
import com.sun.jna.Pointer;
import dev.sieve.internal.os.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A TUN device: what a namespace sends through it is read here, one IP packet at a time, and the reverse. */
record Tun(int descriptor) {
    static final String NAME = "wire";

    // From fcntl.h, sched.h and linux/if_tun.h.
    private static final int O_RDWR = 2;
    private static final int O_CLOEXEC = 0x80000;
    private static final int CLONE_NEWNET = 0x40000000;
    private static final long TUNSETIFF = 0x400454caL;
    private static final short IFF_TUN_NO_PI = 0x1001;
    private static final int IFREQ_BYTES = 40;
    private static final int IFNAMSIZ = 16;

    /** Makes the device in a network namespace. A thread of its own enters that, so that no other is moved. */
    static Tun createIn(Path namespace) throws IOException {
        if (!Libc.BOUND) throw new IOException("the link needs a 64-bit Linux");
        try {
            return CompletableFuture.supplyAsync(() -> enterAndCreate(namespace), task -> new Thread(task).start())
                    .join();
        } catch (CompletionException e) {
            throw new IOException(
                    "cannot make a TUN device: " + e.getMessage() + "; run as root, with /dev/net/tun", e);
        }
    }

    private static Tun enterAndCreate(Path namespace) {
        int entrance = Libc.open(namespace.toString(), O_CLOEXEC);
        try {
            Libc.setns(entrance, CLONE_NEWNET);
        } finally {
            Libc.close(entrance);
        }
        int device = Libc.open("/dev/net/tun", O_RDWR | O_CLOEXEC);
        ByteBuffer request = ByteBuffer.allocate(IFREQ_BYTES).order(ByteOrder.nativeOrder());
        request.put(NAME.getBytes(US_ASCII)).putShort(IFNAMSIZ, IFF_TUN_NO_PI);
        Libc.ioctl(device, TUNSETIFF, request.array());
        return new Tun(device);
    }

    /** Waits for a packet and returns its length, or -1 once the device is deleted. */
    int read(Pointer packet, int capacity) {
        return (int) Libc.read(descriptor, packet, capacity);
    }

    /** A packet that the kernel refuses is lost, as on any link. */
    void write(Pointer packet, int length) {
        Libc.write(descriptor, packet, length);
    }

    void close() {
        Libc.close(descriptor);
    }

    private static final class Libc {
        static final boolean BOUND = Platform.bind(Libc.class, List.of("c"));

        static native int open(String path, int flags) throws LastErrorException;

        static native int setns(int descriptor, int type) throws LastErrorException;

        static native int ioctl(int descriptor, long request, byte[] argument) throws LastErrorException;

        static native long read(int descriptor, Pointer buffer, long capacity);

        static native long write(int descriptor, Pointer buffer, long length);

        static native int close(int descriptor);
    }
}
