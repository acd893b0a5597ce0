package dev.sieve.http.internal.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers one connection's requests in turn. A worker reads a piece, the event loop writes it, and only when the
 * socket has taken it is the next one read: so a slow client slows the reading, and one that hangs up ends it.
 *
 * <p>Confined to the connection's event loop.
 */
final class HttpConnection extends ChannelInboundHandlerAdapter {
    private final Channel channel;
    private final Limits limits;
    private final Executor workers;
    private final Function<HttpRequest, Exchange> exchanges;
    private final ConnectionLimit connections;
    private final Queue<HttpRequest> waiting = new ArrayDeque<>(2);
    private @Nullable Future<?> deadline;
    private boolean answering;

    /** TLS takes a while to close, and requests that arrive meanwhile get no answer. */
    private boolean closing;

    private boolean closed;

    /** Leaves its place once the connection is closed and no worker is busy for it. */
    HttpConnection(
            Channel channel,
            Limits limits,
            Executor workers,
            Function<HttpRequest, Exchange> exchanges,
            ConnectionLimit connections) {
        this.channel = channel;
        this.limits = limits;
        this.workers = workers;
        this.exchanges = exchanges;
        this.connections = connections;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        awaitRequest();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest head) {
            if (waiting.size() == Limits.PIPELINED_REQUESTS) hangUp();
            else waiting.add(head);
            if (!answering) answerNext();
        }
        ReferenceCountUtil.release(message);
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        closing = true;
        closed = true;
        cancelDeadline();
        if (!answering) connections.leave(channel);
    }

    /** Resets and failed handshakes are the client's affair, and strangers should not be able to fill the log. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        hangUp();
    }

    private void answerNext() {
        if (closing) return;
        HttpRequest head = waiting.poll();
        if (head == null) {
            awaitRequest();
            return;
        }
        answering = true;
        connections.setIdle(channel, false);
        read(exchanges.apply(head));
    }

    private void read(Exchange exchange) {
        cancelDeadline();
        if (!tryOnWorker(() -> step(exchange))) end(exchange, false);
    }

    /** The one method that runs on a worker. */
    private void step(Exchange exchange) {
        List<Object> messages = exchange.step();
        try {
            channel.eventLoop().execute(() -> write(exchange, messages));
        } catch (RejectedExecutionException serverClosed) {
            messages.forEach(ReferenceCountUtil::release);
            exchange.close();
        }
    }

    private boolean tryOnWorker(Runnable task) {
        try {
            workers.execute(task);
            return true;
        } catch (OutOfMemoryError noMoreThreads) {
            return false;
        }
    }

    private void write(Exchange exchange, List<Object> messages) {
        if (messages.isEmpty() || !channel.isActive()) {
            messages.forEach(ReferenceCountUtil::release);
            end(exchange, false);
            return;
        }
        allow(limits.stall());
        int last = messages.size() - 1;
        for (Object message : messages.subList(0, last)) {
            var unused = channel.write(message); // If it fails, so does the last.
        }
        channel.writeAndFlush(messages.get(last)).addListener(written -> {
            if (written.isSuccess() && !exchange.isFinished()) read(exchange);
            else end(exchange, written.isSuccess() && exchange.keepsAlive());
        });
    }

    private void end(Exchange exchange, boolean keepAlive) {
        if (!tryOnWorker(exchange::close)) exchange.close();
        answering = false;
        if (closed) connections.leave(channel);
        else if (keepAlive) answerNext();
        else hangUp();
    }

    private void awaitRequest() {
        connections.setIdle(channel, true);
        allow(limits.request());
    }

    private void allow(Duration time) {
        cancelDeadline();
        deadline = channel.eventLoop().schedule(this::hangUp, time.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) deadline.cancel(false);
    }

    private void hangUp() {
        closing = true;
        var unused = channel.close();
    }
}
