package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.LinkPair;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Samples;
import dev.sieve.internal.protocol.Signal;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A receiver refuses a series of offers and layouts, or stores exactly what they describe. An input is such messages,
 * each after a byte that gives its length; the test makes the frames that they announce.
 */
class LayoutsFuzzTest extends FuzzTest {
    private static final int PLAIN = Lane.of(false, 0);

    /** Keeps all that is sent within the first credit, since nobody receives meanwhile. */
    private static final int MAX_CONTENT_BYTES = 64 * 1024;

    @Override
    protected List<byte[]> seeds() {
        Offer offer = new Offer(List.of(
                entry(Entry.Kind.FILE, "a"), entry(Entry.Kind.FOLDER, "b"), entry(Entry.Kind.FILE, "unstorable")));
        int[] pieces = {Block.piece(0, 3), Block.piece(PLAIN, 400), Block.piece(1, 2), Block.piece(0, 1)};
        List<Block.Step> first = List.of(new Block.Begin(0, 0), new Block.Content(0, 4, pieces), new Block.Begin(2, 0));
        List<Block.Step> last = List.of(
                new Block.End(0, 410, Samples.ATTRIBUTES),
                new Block.End(1, 0, Samples.ATTRIBUTES),
                new Block.Cancel(2));
        List<byte[]> seeds = new ArrayList<>();
        for (int plainBytes : new int[] {400, 1}) {
            List<Block.Frame> frames =
                    List.of(new Block.Frame(0, 4), new Block.Frame(1, 2), new Block.Frame(PLAIN, plainBytes));
            ByteArrayOutputStream script = new ByteArrayOutputStream();
            for (Message message : List.of(offer, new Block(frames, first, false), new Block(List.of(), last, true))) {
                script.write(Samples.bare(message).length);
                script.writeBytes(Samples.bare(message));
            }
            seeds.add(script.toByteArray());
        }
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        try (LinkPair pair = new LinkPair(2, 2)) {
            Script script = new Script(pair);
            for (InputStream in = new ByteArrayInputStream(input); in.available() > 0; ) {
                Message message = Samples.read(in.readNBytes(in.read()));
                if (message instanceof Offer offer) script.send(offer);
                if (message instanceof Block block) script.send(block);
            }
            pair.client.send(Signal.Empty.DONE);
            MemoryBackend backend = new MemoryBackend();
            Simulation simulation = new Simulation(input.length);
            simulation.finish(simulation.receiver(pair.server, backend));
            Map<String, String> stored = backend.files;
            stored.remove("unstorable");
            script.expected.remove("unstorable");
            assertThat(stored).isEqualTo(script.expected);
            return !stored.isEmpty();
        } catch (SieveException refused) {
            assertThat(refused).hasMessageContaining("broke the protocol");
            return false;
        }
    }

    private static Entry entry(Entry.Kind kind, String name) {
        return new Entry(kind, name, 0, Samples.ATTRIBUTES, "");
    }

    /** Sends layouts with made-up content, and notes what each file must then hold. */
    private static final class Script {
        final Map<String, String> expected = new HashMap<>();
        private final Map<Long, String> names = new HashMap<>();
        private final Map<Long, StringBuilder> texts = new HashMap<>();
        private final LinkPair pair;
        private int sentBytes;

        Script(LinkPair pair) {
            this.pair = pair;
        }

        void send(Offer offer) throws SieveException {
            // The rules for names and links have tests of their own, so each entry gets a name that they let through.
            List<Entry> entries = new ArrayList<>();
            for (Entry entry : offer.entries()) {
                String name = entry.name().equals("unstorable") ? entry.name() : "entry" + names.size();
                names.put((long) names.size(), name);
                entries.add(new Entry(
                        entry.hasContent() ? Entry.Kind.FILE : entry.kind(),
                        name,
                        entry.size(),
                        entry.attributes(),
                        "target"));
            }
            pair.client.send(new Offer(entries));
        }

        void send(Block block) throws SieveException {
            if (sentBytes + IntStream.of(Block.bytesByLane(block.steps())).sum() > MAX_CONTENT_BYTES) return;
            Map<Integer, StringBuilder> lanes = new HashMap<>();
            for (Block.Frame frame : block.frames()) lanes.put(frame.lane(), new StringBuilder());
            for (Block.Step step : block.steps()) {
                StringBuilder text = texts.computeIfAbsent(step.id(), id -> new StringBuilder());
                if (step instanceof Block.Begin) text.setLength(0);
                if (step instanceof Block.End) expected.put(names.get(step.id()), text.toString());
                if (!(step instanceof Block.Content content)) continue;
                for (int piece : content.pieces()) {
                    for (int i = 0; i < Block.lengthOf(piece); i++) {
                        char next = (char) (sentBytes++ % 251);
                        text.append(next);
                        lanes.get(Block.laneOf(piece)).append(next);
                    }
                }
            }
            Map<Integer, ByteBuf> payloads = new HashMap<>();
            for (Block.Frame frame : block.frames())
                payloads.put(
                        frame.lane(),
                        payload(frame, lanes.get(frame.lane()).toString().getBytes(ISO_8859_1)));
            pair.sendBlock(block.steps(), payloads, block.commit());
        }

        private static ByteBuf payload(Block.Frame frame, byte[] content) {
            ByteBuf payload = Buffers.direct(content.length).writeBytes(content);
            return frame.bytes() < content.length ? Compression.shrink(frame.lane(), payload) : payload;
        }
    }
}
