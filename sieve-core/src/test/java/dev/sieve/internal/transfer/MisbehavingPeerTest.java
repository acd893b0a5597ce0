package dev.sieve.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.LinkPair;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Signal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A real receiver, and a sender that follows a script. */
class MisbehavingPeerTest {
    private static final Attributes ATTRIBUTES = new Attributes(0600, Instant.EPOCH);
    private static final Entry FILE = new Entry(Entry.Kind.FILE, "file", 1, ATTRIBUTES, "");
    private static final Block.Step BEGIN = new Block.Begin(0, 0);
    private static final int SMALLEST_COST = 256 + Protocol.FRAME_COST_BYTES;
    private static final int PLAIN = Lane.of(false, 0);

    private final MemoryBackend store = new MemoryBackend();
    private final Simulation simulation = new Simulation(1);
    private LinkPair pair;

    @BeforeEach
    void offerAFile() throws SieveException {
        pair = new LinkPair(2, 1);
        pair.client.send(new Offer(List.of(FILE)));
    }

    @AfterEach
    void close() {
        pair.close();
    }

    @Test
    void theScriptOfAnHonestPeerStoresItsFile() throws SieveException {
        sendTheFile();
        pair.client.send(Signal.Empty.DONE);
        simulation.finish(simulation.receiver(pair.server, store));
        assertThat(store.files).isEqualTo(Map.of("file", "x"));
    }

    static Stream<Arguments> wrongSteps() {
        Block.Step end = new Block.End(0, 0, ATTRIBUTES);
        Block.Step hugeHole = new Block.Content(0, Protocol.MAX_FILE_BYTES, new int[0]);
        return Stream.of(
                Arguments.of("has not begun", List.of(new Block.Content(0, 1, new int[0]))),
                Arguments.of("not complete", List.of(end)),
                Arguments.of("not complete", List.of(BEGIN, new Block.End(0, 1, ATTRIBUTES))),
                Arguments.of("cannot begin there", List.of(new Block.Begin(0, 1))),
                Arguments.of("not asked for", List.of(new Block.Begin(1, 0))),
                Arguments.of("not asked for", List.of(BEGIN, end, end)),
                Arguments.of("too long", List.of(BEGIN, hugeHole, hugeHole)),
                Arguments.of("entries under way", List.of(BEGIN)));
    }

    @ParameterizedTest
    @MethodSource("wrongSteps")
    void stepsOutOfOrderEndTheSession(String fault, List<Block.Step> steps) throws SieveException {
        pair.sendBlock(steps, Map.of(), true);
        pair.client.send(Signal.Empty.DONE);
        assertRefused(fault);
    }

    @Test
    void aMessageOutOfTurnEndsTheSession() {
        pair.inject(Lane.CONTROL, new Request.Put("", false, false));
        assertRefused("PUT from the CLIENT while TRANSFERRING");
    }

    @Test
    void aLayoutCannotNameAChannelThatHasNotJoined() {
        pair.inject(Lane.CONTROL, new Block(List.of(new Block.Frame(9, 0)), List.of(), false));
        assertRefused("TLS channel 9 has not joined");
    }

    @Test
    void onlyTheFirstChannelCarriesMessages() {
        pair.inject(1, Signal.Empty.DONE);
        pair.inject(Lane.CONTROL, new Block(List.of(new Block.Frame(1, 0)), List.of(), false));
        assertRefused("on a content channel");
    }

    @Test
    void tooManyOpenFilesEndTheSession() throws SieveException {
        pair.client.send(new Offer(Collections.nCopies(Protocol.MAX_OPEN_FILES, FILE)));
        List<Block.Step> steps = new ArrayList<>();
        for (int id = 0; id <= Protocol.MAX_OPEN_FILES; id++) steps.add(new Block.Begin(id, 0));
        pair.sendBlock(steps, Map.of(), false);
        assertRefused("too many files at once");
    }

    @Test
    void tooManyOffersEndTheSession() throws SieveException {
        Offer offer = new Offer(Collections.nCopies(Offer.MAX_ENTRIES, FILE));
        for (int i = 0; i < Protocol.MAX_PENDING_ENTRIES / Offer.MAX_ENTRIES; i++) pair.client.send(offer);
        assertRefused("too many entries under way");
    }

    @Test
    void sendingWithoutCreditEndsTheSession() throws SieveException {
        try (LinkPair secureOnly = new LinkPair(1, 0)) {
            int fit = Protocol.MIN_WINDOW_BYTES / SMALLEST_COST - 1; // The request took one.
            for (int i = 0; i < fit; i++) secureOnly.inject(Lane.CONTROL, new Offer(List.of()));
            assertThat(secureOnly.server.isAlive()).isTrue();
            secureOnly.inject(Lane.CONTROL, new Offer(List.of()));
            assertThatThrownBy(secureOnly.server::checkAlive).hasMessageContaining("without credit");
        }
    }

    @Test
    void repliesCannotPileUpEither() {
        int tooMany = Protocol.MAX_UNREAD_REPLY_BYTES / SMALLEST_COST + 1;
        for (int i = 0; i < tooMany; i++) pair.inject(Lane.CONTROL, Signal.Empty.DONE);
        assertThatThrownBy(pair.server::checkAlive).hasMessageContaining("too many replies");
    }

    @Test
    void aSenderThatGetsNoCreditWaitsAndThenTimesOut() throws SieveException {
        for (int i = 0; i < Protocol.MIN_WINDOW_BYTES / 256; i++) pair.client.send(new Offer(List.of()));
        assertThat(pair.client.flush()).isFalse();
        for (int i = 0; i <= LinkPair.TIMEOUT_TICKS; i++) pair.client.tick();

        assertThatThrownBy(pair.client::poll).hasMessageContaining("nothing came from the server for 5 s");
    }

    @Test
    void pingsKeepASessionAliveAndSilenceEndsIt() {
        for (int i = 0; i < 3 * LinkPair.TIMEOUT_TICKS; i++) {
            pair.server.tick();
            pair.client.tick();
        }
        for (int i = 0; i < LinkPair.TIMEOUT_TICKS; i++) pair.server.tick();
        assertThat(pair.server.isAlive()).isTrue();
        pair.server.tick();
        assertRefused("nothing came from the client for 5 s");
    }

    @Test
    void aStalledChannelEndsTheSessionThoughThePeerStillPings() throws SieveException {
        pair.toServer(PLAIN).loseEverything();
        sendTheFile();
        Receiver receiver = simulation.receiver(pair.server, store);
        for (int i = 0; i <= LinkPair.TIMEOUT_TICKS; i++) {
            simulation.run(receiver);
            pair.client.tick();
            pair.server.tick();
        }

        assertThatThrownBy(() -> simulation.finish(receiver))
                .hasFieldOrPropertyWithValue("kind", SieveException.Kind.CONNECTION)
                .hasMessageContaining("plain channel 0 stalled");
        assertThat(store.files).isEmpty();
    }

    @Test
    void aForgedFrameLeavesNothingToResume() throws SieveException {
        pair.sendBlock(List.of(BEGIN), Map.of(), false);
        pair.toServer(PLAIN).write(Buffers.direct(21).writeInt(1).writeByte('y').writeZero(16), () -> {});
        sendTheFile();
        assertRefused("a wrong MAC");
        assertThat(store.resumable).isEqualTo(Map.of("file", false));
    }

    private void sendTheFile() throws SieveException {
        pair.sendBlock(
                List.of(
                        BEGIN,
                        new Block.Content(0, 0, new int[] {Block.piece(PLAIN, 1)}),
                        new Block.End(0, 1, ATTRIBUTES)),
                Map.of(PLAIN, Buffers.direct(1).writeByte('x')),
                true);
    }

    private void assertRefused(String fault) {
        assertThatThrownBy(() -> simulation.finish(simulation.receiver(pair.server, store)))
                .isInstanceOf(SieveException.class)
                .hasMessageContaining(fault);
        assertThat(store.files).isEmpty();
    }
}
