package dev.sieve.internal.transport;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.crypto.Cipher;

/** Binds a listening socket, and keeps it accepting after the process has run out of descriptors. */
public final class Acceptor extends ChannelInboundHandlerAdapter {
    private static final int BACKLOG = 1024;
    private static final int RETRY_MILLIS = 200;
    private static final long WARNING_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final String address;
    private final Consumer<String> warnings;
    private long lastWarningNanos = System.nanoTime() - WARNING_INTERVAL_NANOS;

    private Acceptor(String address, Consumer<String> warnings) {
        this.address = address;
        this.warnings = warnings;
    }

    /**
     * Returns the listening channel.
     *
     * @param warnings hears at most once a minute, and off the event loop, that connections cannot be accepted
     */
    public static Channel bind(ServerBootstrap server, InetSocketAddress address, Consumer<String> warnings)
            throws SieveException {
        loadJdkFiles();
        ChannelFuture bound = server.option(ChannelOption.SO_BACKLOG, BACKLOG)
                .option(ChannelOption.SO_REUSEADDR, true)
                .handler(new Acceptor(Addresses.format(address), warnings))
                .bind(address)
                .awaitUninterruptibly();
        if (bound.isSuccess()) return bound.channel();
        throw new SieveException(
                SieveException.Kind.USAGE,
                "cannot listen on " + Addresses.format(address) + ": " + TlsFailures.shortCause(bound.cause()),
                "choose another address or port",
                bound.cause());
    }

    /** Returns {@code wanted}, or fewer if the process could not open {@code descriptorsEach} for that many. */
    public static int affordable(int wanted, int descriptorsEach) {
        if (!(ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix)) return wanted;
        long limit = unix.getMaxFileDescriptorCount();
        return limit < 0 ? wanted : (int) Math.min(wanted, limit / descriptorsEach);
    }

    /**
     * The JDK opens its time zones, cipher policy and random device in class initialisers. One that finds no descriptor
     * fails for good, and the error ends the event loop that was only logging or writing a date.
     */
    private static void loadJdkFiles() {
        var unusedRules = ZoneId.systemDefault().getRules();
        new SecureRandom().nextBytes(new byte[1]);
        try {
            var unusedBits = Cipher.getMaxAllowedKeyLength("AES");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has AES", e);
        }
    }

    /** The connection stays in the backlog, so trying again at once would spin. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Channel socket = context.channel();
        socket.config().setAutoRead(false);
        var unused = socket.eventLoop()
                .schedule(() -> socket.config().setAutoRead(true), RETRY_MILLIS, TimeUnit.MILLISECONDS);
        if (System.nanoTime() - lastWarningNanos < WARNING_INTERVAL_NANOS) return;
        lastWarningNanos = System.nanoTime();
        GlobalEventExecutor.INSTANCE.execute(() -> warnings.accept("connections to " + address + " have to wait: "
                + Causes.of(cause) + "; if this lasts, raise the limit on open files"));
    }
}
