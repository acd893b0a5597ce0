package dev.sieve.vault.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.store.RangeReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;

/** A {@code --range} gives the same bytes, or the same refusal, from a file as from a pipe. */
class SpanFuzzTest extends FuzzTest {
    private static final byte[] FILE = Samples.bytes(2100);

    @Override
    protected List<byte[]> seeds() {
        return latin1("100-199", "1K-", "-2k", "0-999999999999999999G", "3K-4K");
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        Span span;
        byte[] sought;
        try {
            span = Span.parse(new String(input, UTF_8));
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
            return false;
        }
        try (RangeReader file = new FileRangeReader(FileChannel.open(saved(FILE)))) {
            sought = Channels.newInputStream(span.read(file)).readAllBytes();
        } catch (SieveException beyond) {
            assertThatThrownBy(() -> filtered(span, FILE.length)).hasMessage(beyond.getMessage());
            return false;
        }
        if (span.first() < 0) assertThat(FILE).endsWith(sought);
        else assertThat(sought).isEqualTo(filtered(span, 10 * pieceBytes(input)));
        return true;
    }

    private static byte[] filtered(Span span, int pieceBytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Span.Filter filter = span.filter(Channels.newChannel(out));
        for (int at = 0; at < FILE.length; at += pieceBytes) {
            filter.write(ByteBuffer.wrap(FILE, at, Math.min(pieceBytes, FILE.length - at)));
        }
        filter.finish();
        return out.toByteArray();
    }
}
