package dev.sieve.nightly;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.client.SieveClient;
import dev.sieve.mark.Marking;
import dev.sieve.policy.Policy;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are overwritten in place. Each version is sound, and only a mixture of the two would leak. */
class OverwrittenFilesTest {
    private static final int ROWS = 600_000;

    @RegisterExtension
    final Rig rig = new Rig();

    private final ByteArrayOutputStream clear = new ByteArrayOutputStream();
    private byte[] before = table("sku,name,note\n", "1,SECRET,fine\n");
    private byte[] after = table("sku,note,name\n", "1,fine,SECRET\n");
    private Path policy;

    @BeforeEach
    void writePolicy() throws IOException {
        policy = Files.writeString(rig.root().resolve("policy.yaml"), "csv: {public: [sku, note]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"policy", "tags", "get", "resume", "half done"})
    void oldMarksAreNeverAppliedToNewContent(String how) throws Exception {
        Marking marking = how.equals("tags")
                ? Marking.tags().singlePass()
                : Policy.load(policy).marking();
        if (how.equals("tags")) {
            before = table("", "fine <$S>SECRET<$E>\n");
            after = ("fine<$S>" + "SECRET\n".repeat(before.length / 7 + 1) + "<$E>").getBytes(UTF_8);
        }
        // A writer that has paused leaves the new header above old rows, and the retry sees that at rest.
        if (how.equals("half done")) after = table("sku,note,name\n", "1,SECRET,fine\n");
        boolean get = how.equals("get");
        Path file = Files.write((get ? rig.inbox() : rig.source()).resolve("t.csv"), before);
        int port = rig.serve(server -> server.allowGet(true).marking(marking))
                .address()
                .getPort();
        if (how.equals("resume")) sendAPart(port, file);
        FutureTask<?> overwrite = new FutureTask<>(() -> Files.write(file, after, StandardOpenOption.WRITE));
        SieveClient client = rig.client(
                tap(port, overwrite),
                choices -> choices.marking(marking).allowClear(true).bytesPerSecond(8 << 20));

        TransferReport report = get ? client.get("t.csv", rig.source()) : client.send(file, "");

        assertThat(report.files()).isOne();
        assertThat((get ? rig.source() : rig.inbox()).resolve("t.csv")).hasBinaryContent(after);
        assertThat(clear.toString(ISO_8859_1).contains("SECRET")).isFalse();
        assertThat(rig.notes).anyMatch(note -> note.endsWith("the rest of it goes over TLS"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inspectShowsNoMixtureAsClear(boolean redirected) throws Exception {
        Path file = rig.write("t.csv", before);
        // The command waits on a full pipe while the shell overwrites its input.
        String script = "\"$@\" <\"$0\" | { head -c 100; cat \"$0.new\" 1<>\"$0\"; cat; }";
        rig.write("t.csv.new", after);

        Finished shown = SieveProcess.under(
                        List.of("sh", "-c", script, file.toString()),
                        rig,
                        "inspect",
                        "--clear",
                        "--policy",
                        policy,
                        redirected ? "-" : file)
                .finish();

        assertThat(shown.out().contains("fine") && !shown.out().contains("SECRET"))
                .isTrue();
        assertThat(shown.err()).contains("the rest of it goes over TLS");
    }

    @Test
    void smallFilesThatWereJustWrittenStillGoClear() throws Exception {
        SieveClient client = rig.client(rig.serve(), choices -> choices.marking(Marking.tags()));
        for (int i = 0; i < 10; i++) {
            assertThat(client.send(rig.write("f" + i, "fine <$S>x<$E>"), "").plainBytes())
                    .isEqualTo(5);
        }
    }

    private void sendAPart(int port, Path file) throws Exception {
        Relay cut = rig.own(new Relay(port, (flow, from, to) -> {
            byte[] buffer = new byte[65536];
            for (int sent = 0, read; sent < (3 << 20) && (read = from.read(buffer)) >= 0; sent += read)
                to.write(buffer, 0, read);
            if (from.read() >= 0) throw new IOException("cut");
        }));
        assertThatThrownBy(() -> rig.client(cut.port(), choices -> choices).send(file, ""))
                .isInstanceOf(SieveException.class);
    }

    /** Records the plain channel, and makes the change once text has travelled on it. */
    private int tap(int port, Runnable change) throws IOException {
        return rig.own(new Relay(port, (flow, from, to) -> {
                    byte[] buffer = new byte[65536];
                    for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                        if (!flow.secure()) clear.write(buffer, 0, read);
                        if (clear.size() > 1000) change.run();
                        to.write(buffer, 0, read);
                    }
                }))
                .port();
    }

    private static byte[] table(String header, String row) {
        return (header + row.repeat(ROWS)).getBytes(UTF_8);
    }
}
