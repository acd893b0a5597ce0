package dev.sieve.nightly;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.TransferReport;
import dev.sieve.client.Selection;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that do not hold still. Each change is made from the sender's own thread, once a part has left. */
class MovingFilesTest {
    private static final int SIZE = 4 << 20;

    private interface Change {
        void make() throws IOException;
    }

    @RegisterExtension
    final Rig rig = new Rig();

    private final byte[] original = Rig.randomBytes(1, SIZE);
    private final List<String> notes = new ArrayList<>();
    private Path file;
    private Path copy;

    @BeforeEach
    void write() throws IOException {
        file = rig.write("f", original);
        copy = rig.inbox().resolve("f");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGrowingLogArrivesAsAPrefix(boolean marked) throws Exception {
        byte[] lines =
                "GET /index.html from <$S>192.0.2.1<$E>\n".repeat(SIZE / 40).getBytes(UTF_8);
        Files.write(file, lines);

        TransferReport report = send(
                rig.serve(),
                marked ? Marking.tags() : Marking.secureOnly(),
                Integer.MAX_VALUE,
                () -> Files.writeString(file, "one more line\n", StandardOpenOption.APPEND));

        assertThat(report.files()).isOne();
        assertThat(report.bytes()).isEqualTo(lines.length);
        assertThat(notes).hasSize(marked ? 1 : 0).allMatch(note -> note.endsWith("the rest of it goes over TLS"));
        assertThat(Files.mismatch(copy, file)).isEqualTo(lines.length).isEqualTo(Files.size(copy));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rewritten", "disguised", "truncated", "rotated"})
    void aFileThatChangesOnceIsSentAgain(String how) throws Exception {
        TransferReport report = send(rig.serve(), Marking.secureOnly(), 1, () -> {
            switch (how) {
                case "rewritten" -> Files.write(file, Rig.randomBytes(2, SIZE + 1));
                case "disguised" -> Trees.flip(file, 0);
                case "truncated" -> Files.write(file, Arrays.copyOf(original, 100));
                default -> Files.move(rig.write("next", "fresh"), file, StandardCopyOption.ATOMIC_MOVE);
            }
        });

        assertThat(report.files()).isOne();
        Trees.assertSame(copy, file);
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("f");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatIsDeletedOrNeverRestsFailsByName(boolean deleted) throws Exception {
        Files.writeString(copy, "old");
        rig.write("other", "arrives");
        List<FileResult> logged = new CopyOnWriteArrayList<>();
        int port = Site.open(
                        rig,
                        server -> server.listener(new ServerListener() {
                            @Override
                            public void onReceived(Client client, FileResult result, Path stored) {
                                logged.add(result);
                            }
                        }))
                .port();
        AtomicInteger edits = new AtomicInteger();

        TransferReport report = send(port, Marking.allPublic(), Integer.MAX_VALUE, () -> {
            if (deleted) Files.deleteIfExists(file);
            else Trees.writeAt(file, 0, Rig.randomBytes(edits.incrementAndGet(), 16));
        });

        assertThat(report.failures()).extracting(FileResult::path).containsExactly("f");
        assertThat(copy).hasContent("old");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("f", "other");
        assertThat(logged.stream().mapToLong(FileResult::plainBytes).sum())
                .as("the server's record of what travelled clear")
                .isEqualTo(report.plainBytes())
                .isGreaterThan(SIZE);
    }

    @Test
    void textThatBecomesASecretAfterTheCheckNeverTravelsClear() throws Exception {
        String filler = "public words. ".repeat(SIZE / 14);
        Files.writeString(file, "<$S>x<$E>" + filler);
        ByteArrayOutputStream clear = new ByteArrayOutputStream();
        Relay tap = rig.own(new Relay(rig.serve(), (flow, from, to) -> {
            byte[] buffer = new byte[65536];
            for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                if (!flow.secure()) clear.write(buffer, 0, read);
                to.write(buffer, 0, read);
            }
        }));

        // The opening tag lands in the part that has been read, so only the rest would show no sign of it.
        TransferReport report = send(tap.port(), Marking.tags(), 1, () -> {
            Trees.writeAt(file, 100, "<$S>".getBytes(UTF_8));
            Trees.writeAt(file, SIZE / 2, "Bluefinch".getBytes(UTF_8));
            Trees.writeAt(file, SIZE - 100, "<$E>".getBytes(UTF_8));
        });

        assertThat(report.files()).isOne();
        Trees.assertSame(copy, file);
        assertThat(clear.toString(ISO_8859_1)).contains("public words").doesNotContain("Bluefinch");
    }

    private TransferReport send(int port, Marking marking, int times, Change change) throws IOException {
        TransferListener meddler = new TransferListener() {
            private int made;

            @Override
            public void onProgress(long doneBytes, long knownBytes) {
                try {
                    if (doneBytes > 0 && made++ < times) change.make();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public void onNote(String note) {
                notes.add(note);
            }
        };
        return rig.client(port, client -> client.marking(marking).listener(meddler))
                .send(Selection.contentsOf(rig.source()), "");
    }
}
