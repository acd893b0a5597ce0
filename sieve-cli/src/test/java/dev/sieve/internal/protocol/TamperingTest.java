package dev.sieve.internal.protocol;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import dev.sieve.transfer.Letter;
import dev.sieve.transfer.Sends;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A path that alters a plain channel. The file has four frames with content, and then an empty one that ends it. */
class TamperingTest {
    private static final int LAST_CONTENT = 3;

    /** Writes something in place of one frame; it may read on. */
    private interface Edit {
        void apply(byte[] frame, DataInputStream from, OutputStream to) throws IOException;
    }

    private enum Damage {
        FLIP_PAYLOAD((frame, from, to) -> to.write(flip(frame, frame.length / 2))),
        FLIP_TAG((frame, from, to) -> to.write(flip(frame, frame.length - 1))),
        FLIP_LENGTH((frame, from, to) -> to.write(flip(frame, 3))),
        HUGE_LENGTH((frame, from, to) -> to.write(flip(frame, 0))),
        DROP((frame, from, to) -> {}),
        REPEAT((frame, from, to) -> {
            to.write(frame);
            to.write(frame);
        }),
        REORDER((frame, from, to) -> {
            to.write(Tap.readFrame(from));
            to.write(frame);
        });

        @SuppressWarnings("ImmutableEnumChecker") // An edit has no state.
        private final Edit edit;

        Damage(Edit edit) {
            this.edit = edit;
        }
    }

    @RegisterExtension
    final Rig rig = new Rig();

    private final BlockingQueue<Optional<SieveException>> ends = new LinkedBlockingQueue<>();
    private Path file;
    private int port;

    @BeforeEach
    void serve() throws IOException {
        file = rig.write("report.txt", Letter.ofBlocks(LAST_CONTENT));
        port = serve(Duration.ofMinutes(1));
    }

    @ParameterizedTest
    @CsvSource({
        "FLIP_PAYLOAD, 0", "FLIP_PAYLOAD, 3", "FLIP_TAG, 1", "FLIP_TAG, 4", "FLIP_LENGTH, 3", "HUGE_LENGTH, 1",
        "DROP, 1", "DROP, 3", "REPEAT, 1", "REPEAT, 3", "REORDER, 1", "REORDER, 3"
    })
    void anAlteredFrameEndsWithExit5(Damage damage, int frame) throws Exception {
        assertFails(sendThrough(editing(frame, damage.edit)), 5, "failed authentication");

        assertNothingStored(SieveException.Kind.INTEGRITY);
    }

    @Test
    void theSameFrameFromAnotherSessionEndsWithExit5() throws Exception {
        Tap tap = new Tap();
        assertDone(sendThrough(tap));
        assertThat(ends.take()).isEmpty();
        Files.delete(rig.inbox().resolve("report.txt"));
        byte[] earlier = Tap.framesOf(tap.recordings(false, true).get(0)).get(0);

        assertFails(sendThrough(editing(0, (frame, from, to) -> to.write(earlier))), 5, "a wrong MAC");

        assertNothingStored(SieveException.Kind.INTEGRITY);
    }

    @Test
    void framesSwappedBetweenTwoChannelsEndWithExit5() throws Exception {
        java.util.concurrent.Exchanger<byte[]> swap = new java.util.concurrent.Exchanger<>();
        Relay.Pump pump = editing(0, (frame, from, to) -> {
            try {
                to.write(swap.exchange(frame));
            } catch (InterruptedException e) {
                throw new java.io.InterruptedIOException();
            }
        });
        Relay relay = rig.own(new Relay(port, pump));

        assertFails(
                Sends.send(rig, relay.port(), "--marked", "--split", "es", "--plain-channels", 2, file),
                5,
                "a wrong MAC");

        assertNothingStored(SieveException.Kind.INTEGRITY);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, LAST_CONTENT + 1})
    void aCutLineEndsWithExit3(int number) throws Exception {
        Finished sent = sendThrough(editing(number, (frame, from, to) -> {
            to.write(frame, 0, frame.length / 2);
            throw new EOFException();
        }));

        assertFails(sent, 3, "the connection was lost");
        assertNothingStored(SieveException.Kind.CONNECTION);
    }

    /** Nothing follows that could show the gap, so this is a line that went dead. A stream cannot be sent again. */
    @Test
    void withoutItsClosingFrameAFileIsNotStored() throws Exception {
        int impatient = serve(Duration.ofSeconds(2));
        Relay relay = rig.own(new Relay(impatient, editing(1, Damage.DROP.edit)));

        Finished sent = Sends.pipe(rig, relay.port(), "public".getBytes(UTF_8), "report.txt", "--public");

        assertFails(sent, 3, "the connection was lost", "--secure-only");

        assertNothingStored(SieveException.Kind.CONNECTION);
    }

    @Test
    void aFlippedTlsRecordStoresNothing() throws Exception {
        Relay relay = rig.own(new Relay(port, (flow, from, to) -> {
            if (flow.toServer()) {
                // The handshake and the offer are short, so the first long record is content.
                while (true) {
                    byte[] header = new byte[5];
                    from.readFully(header);
                    byte[] body = from.readNBytes(ByteBuffer.wrap(header).getChar(3));
                    to.write(header);
                    to.write(body.length > 8192 ? flip(body, 100) : body);
                }
            }
            from.transferTo(to);
        }));

        Finished sent = Sends.send(rig, relay.port(), rig.write("report.txt", "s".repeat(10_000)));

        // TLS hangs up at once, and the reset may overtake its alert.
        assertThat(sent.exitCode()).as("%s", sent).isIn(5, 3);

        assertNothingStored(SieveException.Kind.INTEGRITY);
    }

    private int serve(Duration timeout) throws SieveException {
        ServerListener listener = new ServerListener() {
            @Override
            public void onSessionEnd(Client client, SieveException failure) {
                ends.add(Optional.ofNullable(failure));
            }
        };
        return rig.serve(server -> server.timeout(timeout).listener(listener))
                .address()
                .getPort();
    }

    /** Also shows that the server goes on, and that whatever it kept for resuming is genuine. */
    private void assertNothingStored(SieveException.Kind serverSaw) throws Exception {
        assertThat(ends.take().map(SieveException::kind)).contains(serverSaw);
        assertThat(Rig.filesIn(rig.inbox())).allMatch(name -> name.startsWith(".sieve"));

        assertDone(Sends.send(rig, port, "--marked", file));
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("report.txt");
        assertThat(Files.mismatch(file, rig.inbox().resolve("report.txt"))).isEqualTo(-1);
    }

    private Finished sendThrough(Relay.Pump pump) throws IOException {
        return Sends.send(rig, rig.own(new Relay(port, pump)).port(), "--marked", file);
    }

    private static Relay.Pump editing(int number, Edit edit) {
        return (flow, from, to) -> {
            if (!flow.secure() && flow.toServer()) {
                to.write(from.readNBytes(PlainJoin.OPENING_BYTES));
                to.write(from.readNBytes(SessionSecret.PROOF_BYTES));
                for (int frame = 0; frame < number; frame++) to.write(Tap.readFrame(from));
                edit.apply(Tap.readFrame(from), from, to);
            }
            from.transferTo(to);
        };
    }

    private static byte[] flip(byte[] bytes, int at) {
        bytes[at] ^= 1;
        return bytes;
    }
}
