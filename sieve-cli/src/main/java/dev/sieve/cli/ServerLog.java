package dev.sieve.cli;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.Units;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A server's log for people: a line for each session and for each trouble. The audit log has the single files. */
final class ServerLog implements ServerListener {
    private static final class Totals {
        long stored;
        long served;
        long deleted;
        long secureBytes;
        long plainBytes;
    }

    private final Terminal terminal;
    private final boolean quiet;
    /** Each session touches only its own entry, from its own thread. */
    private final Map<Client, Totals> sessions = new ConcurrentHashMap<>();

    ServerLog(Terminal terminal, boolean quiet) {
        this.terminal = terminal;
        this.quiet = quiet;
    }

    @Override
    public void onReceived(Client client, FileResult result, @Nullable Path stored) {
        Totals totals = count(client, result);
        if (result.status() == FileResult.Status.SENT) totals.stored++;
    }

    @Override
    public void onDeleted(Client client, String path) {
        sessions.computeIfAbsent(client, first -> new Totals()).deleted++;
    }

    @Override
    public void onServed(Client client, FileResult result) {
        Totals totals = count(client, result);
        if (result.status() == FileResult.Status.SENT) totals.served++;
    }

    @Override
    public void onSessionEnd(Client client, @Nullable SieveException failure) {
        Totals totals = sessions.remove(client);
        if (totals != null && !quiet && totals.stored + totals.served > 0) {
            log(
                    client,
                    "stored " + Units.count(totals.stored, "file") + ", got " + totals.served + "; "
                            + Units.division(totals.secureBytes, totals.plainBytes));
        }
        if (totals != null && !quiet && totals.deleted > 0)
            log(client, "deleted " + Units.count(totals.deleted, "name"));
        if (failure != null) log(client, "session failed: " + failure.getMessage());
    }

    @Override
    public void onRefused(String address, String reason) {
        terminal.note("turned away " + address + ": " + reason);
    }

    @Override
    public void onWarning(String warning) {
        terminal.note(warning);
    }

    private Totals count(Client client, FileResult result) {
        if (result.status() == FileResult.Status.FAILED) log(client, result.path() + ": " + result.detail());
        Totals totals = sessions.computeIfAbsent(client, first -> new Totals());
        totals.secureBytes += result.secureBytes();
        totals.plainBytes += result.plainBytes();
        return totals;
    }

    private void log(Client client, String text) {
        terminal.note(client.name() + " at " + client.address() + ": " + text);
    }
}
