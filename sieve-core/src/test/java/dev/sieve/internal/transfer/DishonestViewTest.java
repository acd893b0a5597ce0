package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.LinkPair;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Samples;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.internal.protocol.ViewFrame.Event;
import dev.sieve.internal.protocol.ViewFrame.Kind;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A sender with the right keys shows a monitor one thing, and asks the receiver to store another. */
class DishonestViewTest {
    private static final int PLAIN = Lane.of(false, 0);
    private static final int WORD = ViewFrame.piece(0, "[secret]".length(), true);

    private final MemoryBackend store = new MemoryBackend();

    /** What is sent for the file "abSScd". It starts out honest. */
    private static final class Script {
        int[] layout = {Block.piece(PLAIN, 2), Block.piece(Lane.CONTROL, 2), Block.piece(PLAIN, 2)};
        long block;
        List<Event> events =
                new ArrayList<>(List.of(new Event(Kind.BEGIN, 1, "file", 0), text(12), new Event(Kind.END, 1)));
        int[] pieces = {shown(2), WORD, shown(2)};
        String text = "ab[secret]cd";
        String onAnotherChannel = "";
        boolean hasView = true;

        void show(String view, int... newPieces) {
            text = view;
            pieces = newPieces;
            events.set(1, text(view.length()));
        }
    }

    @Test
    void anHonestViewIsStored() throws SieveException {
        receive(new Script());
        assertThat(store.files).isEqualTo(Map.of("file", "abSScd"));
    }

    @Test
    void thePublicBytesThatAreStoredAreThoseOfTheView() throws SieveException {
        Script script = new Script();
        script.text = "wx[secret]yz";
        receive(script);
        assertThat(store.files).isEqualTo(Map.of("file", "wxSSyz"));
    }

    static Stream<Arguments> lies() {
        return Stream.of(
                lie("its text is not the public content", s -> s.show("ab[secret]", shown(2), WORD)),
                lie("its text is not the public content", s -> s.show("ab[secret]cde", shown(2), WORD, shown(3))),
                lie("its pieces differ", s -> s.show("a[secret]bcd", shown(1), WORD, shown(3))),
                lie("its pieces differ", s -> s.show("[secret]abcd", WORD, shown(2), shown(2))),
                lie("a secret has no placeholder", s -> s.show("abcd", shown(2), shown(2))),
                lie("a secret has no placeholder", s -> {
                    s.layout = new int[] {Block.piece(PLAIN, 4), Block.piece(Lane.CONTROL, 2)};
                    s.show("abcd", shown(4));
                }),
                lie("a placeholder holds other text", s -> s.text = "abinnocentcd"),
                lie("text is in another document", s -> s.show("ab[secret]cd[secret]", shown(2), WORD, shown(2), WORD)),
                lie("it has another name", s -> s.events.set(0, new Event(Kind.BEGIN, 1, "other", 0))),
                lie("its documents differ", s -> s.events.set(0, new Event(Kind.BEGIN, 2))),
                lie("its documents differ", s -> s.events.set(2, new Event(Kind.CANCEL, 1))),
                lie("its documents differ", s -> s.events.remove(2)),
                lie("it shows more than was sent", s -> s.events.add(new Event(Kind.BEGIN, 2))),
                lie("a block is out of order", s -> s.block = 1),
                lie("a view does not match its pieces", s -> s.onAnotherChannel = "unseen"),
                lie("a plain frame has no view", s -> {
                    s.hasView = false;
                    s.text = "abcd";
                }),
                lie("its documents differ", s -> {
                    s.layout = new int[] {Block.piece(Lane.CONTROL, 2)};
                    s.hasView = false;
                    s.text = "";
                }));
    }

    @ParameterizedTest
    @MethodSource("lies")
    void aViewThatDiffersFromTheFileEndsTheSession(String fault, Consumer<Script> change) {
        Script script = new Script();
        change.accept(script);
        assertThatThrownBy(() -> receive(script))
                .isInstanceOf(SieveException.class)
                .hasMessageContaining(fault);
        assertThat(store.files).isEmpty();
    }

    private void receive(Script script) throws SieveException {
        try (LinkPair pair = LinkPair.inspected(2)) {
            Block.Content content = new Block.Content(0, 0, script.layout);
            pair.client.send(
                    new Offer(List.of(new Entry(Entry.Kind.FILE, "file", content.bytes(), Samples.ATTRIBUTES, ""))));
            Map<Integer, ByteBuf> payloads = new HashMap<>();
            payloads.put(Lane.CONTROL, bytes("SS"));
            payloads.put(
                    PLAIN,
                    script.hasView
                            ? frame(script.block, script.events, script.pieces, script.text)
                            : bytes(script.text));
            if (!script.onAnotherChannel.isEmpty())
                payloads.put(PLAIN + 1, frame(script.block, List.of(), new int[0], script.onAnotherChannel));
            pair.sendBlock(
                    List.of(new Block.Begin(0, 0), content, new Block.End(0, content.bytes(), Samples.ATTRIBUTES)),
                    payloads,
                    true);
            pair.client.send(Signal.Empty.DONE);
            Simulation simulation = new Simulation(1);
            simulation.finish(simulation.receiver(pair.server, store));
        }
    }

    private static ByteBuf frame(long block, List<Event> events, int[] pieces, String text) {
        return new ViewFrame(block, text.length(), events, pieces)
                .startPayload()
                .writeBytes(bytes(text));
    }

    private static ByteBuf bytes(String text) {
        return Unpooled.wrappedBuffer(text.getBytes(US_ASCII));
    }

    private static Event text(int bytes) {
        return new Event(Kind.TEXT, 1, "", bytes);
    }

    private static int shown(int length) {
        return ViewFrame.piece(0, length, false);
    }

    private static Arguments lie(String fault, Consumer<Script> change) {
        return Arguments.of(fault, change);
    }
}
