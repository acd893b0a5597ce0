package dev.sieve.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.Printable;
import dev.sieve.server.ServerListener.Client;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Records who stored, fetched and deleted what, and how much of it travelled clear, as JSON Lines.
 *
 * <p>A line has reached the system when its call returns, but is not forced to disk. A log that cannot be written
 * does not stop transfers: it warns once for each outage, and the lines of that outage are lost.
 */
public final class AuditLog implements ServerListener, AutoCloseable {
    private static final JsonFactory JSON =
            new JsonFactoryBuilder().characterEscapes(new Escapes()).build();

    /** Of fixed width, so that lines sort as text. */
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private final Path path;
    private final Consumer<String> warnings;
    private final InstantSource clock;

    // Guarded by this.
    private final LogFile file;
    private boolean failing;
    private boolean closed;

    private AuditLog(Path path, Consumer<String> warnings, InstantSource clock) throws IOException {
        this.path = path;
        this.warnings = warnings;
        this.clock = clock;
        this.file = new LogFile(path, clock.instant());
    }

    /** Appends to {@code file}, creating it with mode 0600, and again within a second whenever it is rotated away. */
    public static AuditLog open(Path file, Consumer<String> warnings) throws SieveException {
        return open(file, warnings, InstantSource.system());
    }

    static AuditLog open(Path file, Consumer<String> warnings, InstantSource clock) throws SieveException {
        try {
            return new AuditLog(file, warnings, clock);
        } catch (IOException e) {
            String message = "cannot open the audit log " + file + ": " + Causes.of(e)
                    + "; give a file in a folder that you can write to";
            throw new SieveException(SieveException.Kind.USAGE, Printable.of(message), e);
        }
    }

    @Override
    public void onSessionStart(Client client) {
        log("session-start", json -> write(json, client));
    }

    @Override
    public void onSessionEnd(Client client, @Nullable SieveException failure) {
        log("session-end", json -> {
            write(json, client);
            if (failure != null) json.writeStringField("error", failure.getMessage());
        });
    }

    @Override
    public void onReceived(Client client, FileResult result, @Nullable Path stored) {
        onReceived(client, result, stored, new Evidence("", 0, "", "", ""));
    }

    @Override
    public void onReceived(Client client, FileResult result, @Nullable Path stored, Evidence evidence) {
        log("received", json -> {
            write(json, client, result);
            if (evidence.document() != 0) {
                json.writeStringField("session", evidence.session());
                json.writeNumberField("document", evidence.document());
            }
            if (!evidence.clearSha256().isEmpty()) json.writeStringField("clearSha256", evidence.clearSha256());
            if (evidence.marking().isEmpty()) return;
            json.writeStringField("marking", evidence.marking());
            json.writeStringField("policy", evidence.policy());
        });
    }

    @Override
    public void onDeleted(Client client, String path) {
        log("deleted", json -> {
            write(json, client);
            json.writeStringField("path", path);
        });
    }

    @Override
    public void onServed(Client client, FileResult result) {
        log("served", json -> write(json, client, result));
    }

    @Override
    public void onRefused(String address, String reason) {
        log("refused", json -> {
            json.writeStringField("address", address);
            json.writeStringField("reason", reason);
        });
    }

    @Override
    public void onHookFailed(Client client, String path, String reason) {
        log("hook-failed", json -> {
            write(json, client);
            json.writeStringField("path", path);
            json.writeStringField("error", reason);
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            file.close();
        } catch (IOException e) {
            warn(e);
        }
    }

    private synchronized void log(String event, Fields fields) {
        if (closed) return;
        Instant now = clock.instant();
        try {
            StringWriter line = new StringWriter();
            try (JsonGenerator json = JSON.createGenerator(line)) {
                json.writeStartObject();
                json.writeStringField("time", TIME.format(now));
                json.writeStringField("event", event);
                fields.write(json);
                json.writeEndObject();
            }
            file.append(line.append('\n').toString().getBytes(UTF_8), now);
            failing = false;
        } catch (IOException e) {
            warn(e);
        }
    }

    private void warn(IOException failure) {
        if (failing) return;
        failing = true;
        warnings.accept(Printable.of("cannot write the audit log " + path + ": " + Causes.of(failure)
                + "; transfers go unrecorded until that is fixed"));
    }

    private static void write(JsonGenerator json, Client client) throws IOException {
        json.writeStringField("client", client.name());
        json.writeStringField("address", client.address());
    }

    private static void write(JsonGenerator json, Client client, FileResult result) throws IOException {
        write(json, client);
        json.writeStringField("path", result.path());
        json.writeStringField("status", result.status().name().toLowerCase(Locale.ROOT));
        json.writeNumberField("size", result.size());
        json.writeNumberField("bytes", result.bytes());
        json.writeNumberField("secureBytes", result.secureBytes());
        json.writeNumberField("plainBytes", result.plainBytes());
        if (result.detail().isEmpty()) return;
        json.writeStringField(result.status() == FileResult.Status.FAILED ? "error" : "reason", result.detail());
    }

    /** Beyond what JSON demands, escapes what could drive a terminal or is not UTF-8. Other scripts stay searchable. */
    private static final class Escapes extends CharacterEscapes {
        private static final int DELETE = 0x7f;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[DELETE] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            return switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR ->
                    new SerializedString("\\u" + HexFormat.of().toHexDigits((char) c));
                default -> null;
            };
        }
    }
}
