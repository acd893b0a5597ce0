package dev.sieve.server;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.server.ServerListener.Client;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells several listeners of each event. One that throws harms neither the others nor the session. */
record Listeners(List<ServerListener> all) implements ServerListener {
    @Override
    public void onSessionStart(Client client) {
        tell(listener -> listener.onSessionStart(client));
    }

    @Override
    public void onSessionEnd(Client client, @Nullable SieveException failure) {
        tell(listener -> listener.onSessionEnd(client, failure));
    }

    @Override
    public void onReceived(Client client, FileResult result, @Nullable Path stored, Evidence evidence) {
        tell(listener -> listener.onReceived(client, result, stored, evidence));
    }

    @Override
    public void onDeleted(Client client, String path) {
        tell(listener -> listener.onDeleted(client, path));
    }

    @Override
    public void onServed(Client client, FileResult result) {
        tell(listener -> listener.onServed(client, result));
    }

    @Override
    public void onRefused(String address, String reason) {
        tell(listener -> listener.onRefused(address, reason));
    }

    @Override
    public void onHookFailed(Client client, String path, String reason) {
        tell(listener -> listener.onHookFailed(client, path, reason));
    }

    @Override
    public void onWarning(String warning) {
        tell(listener -> listener.onWarning(warning));
    }

    private void tell(Consumer<ServerListener> event) {
        for (ServerListener listener : all) {
            try {
                event.accept(listener);
            } catch (RuntimeException | Error e) {
                System.getLogger(SieveServer.class.getName()).log(System.Logger.Level.ERROR, "a listener failed", e);
            }
        }
    }
}
