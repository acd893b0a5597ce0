package dev.sieve.http.internal.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.FileRegion;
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
    private final ReplyLimit replies;
    private final Queue<HttpRequest> waiting = new ArrayDeque<>(2);
    private @Nullable Future<?> deadline;

    /** Ends the wait for a turn, unless that is over. */
    private Runnable giveUp = () -> {};

    private boolean answering;
    private boolean holdsReplyPlace;
    private boolean paused;

    /** TLS takes a while to close, and requests that arrive meanwhile get no answer. */
    private boolean closing;

    private boolean closed;

    /** Leaves its place once the connection is closed and no worker is busy for it. */
    HttpConnection(
            Channel channel,
            Limits limits,
            Executor workers,
            Function<HttpRequest, Exchange> exchanges,
            ConnectionLimit connections,
            ReplyLimit replies) {
        this.channel = channel;
        this.limits = limits;
        this.workers = workers;
        this.exchanges = exchanges;
        this.connections = connections;
        this.replies = replies;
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
        if (answering) giveUp.run();
        else connections.leave(channel);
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
        Exchange exchange = exchanges.apply(head);
        if (exchange.isRefusedAsBusy()) read(exchange);
        else awaitTurn(exchange);
    }

    private void awaitTurn(Exchange exchange) {
        Runnable onTurn = () -> tryOnLoop(() -> begin(exchange));
        if (replies.take(onTurn)) {
            begin(exchange);
            return;
        }
        giveUp = () -> {
            if (replies.cancel(onTurn)) read(exchange.refuseAsBusy());
        };
        after(limits.queue(), giveUp);
    }

    private void begin(Exchange exchange) {
        holdsReplyPlace = true;
        read(exchange);
    }

    private void leaveReplyPlace() {
        if (!holdsReplyPlace) return;
        holdsReplyPlace = false;
        replies.leave(channel);
    }

    private void read(Exchange exchange) {
        cancelDeadline();
        if (!tryOnWorker(() -> step(exchange))) end(exchange, false);
    }

    /** The one method that runs on a worker. */
    private void step(Exchange exchange) {
        List<Object> messages = exchange.step();
        if (tryOnLoop(() -> write(exchange, messages))) return;
        messages.forEach(ReferenceCountUtil::release);
        exchange.close();
    }

    private boolean tryOnLoop(Runnable task) {
        try {
            channel.eventLoop().execute(task);
            return true;
        } catch (RejectedExecutionException serverClosed) {
            return false;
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
        // The kernel sends a region from the page cache, so such a reply holds no buffer.
        if (messages.stream().anyMatch(FileRegion.class::isInstance)) leaveReplyPlace();
        if (limits.stall().compareTo(limits.pause()) <= 0) after(limits.stall(), this::hangUp);
        else after(limits.pause(), this::pause);
        int last = messages.size() - 1;
        for (Object message : messages.subList(0, last)) {
            var unused = channel.write(message); // If it fails, so does the last.
        }
        channel.writeAndFlush(messages.get(last)).addListener(written -> {
            if (paused) setPaused(false);
            if (written.isSuccess() && !exchange.isFinished()) read(exchange);
            else end(exchange, written.isSuccess() && exchange.keepsAlive());
        });
    }

    private void pause() {
        after(limits.stall().minus(limits.pause()), this::hangUp);
        setPaused(true);
    }

    private void setPaused(boolean value) {
        paused = value;
        connections.setIdle(channel, value);
        if (holdsReplyPlace) replies.setPaused(channel, value);
    }

    private void end(Exchange exchange, boolean keepAlive) {
        cancelDeadline();
        leaveReplyPlace();
        if (!tryOnWorker(exchange::close)) exchange.close();
        answering = false;
        if (closed) connections.leave(channel);
        else if (keepAlive) answerNext();
        else hangUp();
    }

    private void awaitRequest() {
        connections.setIdle(channel, true);
        after(limits.request(), this::hangUp);
    }

    private void after(Duration time, Runnable action) {
        cancelDeadline();
        deadline = channel.eventLoop().schedule(action, time.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) deadline.cancel(false);
    }

    private void hangUp() {
        closing = true;
        var unused = channel.close();
    }
}
