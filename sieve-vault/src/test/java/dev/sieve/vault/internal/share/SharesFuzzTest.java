package dev.sieve.vault.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Share files are refused in words, or written back unchanged. */
class SharesFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        X25519Identity key = X25519Identity.generate();
        Grant grant = Grant.of(key);
        return latin1(grant.edge().exposeText(), grant.viewer().exposeText(), key.exposeText());
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        Path file = saved(input);
        return List.of(
                        accepts(() -> assertSpells(
                                input,
                                ShareText.read(file, EdgeShare::parse).get(0).exposeText())),
                        accepts(() -> assertSpells(input, ViewerShare.read(file).exposeText())),
                        accepts(() -> assertSpells(
                                input,
                                KeyFile.read(file, X25519Identity::parse).get(0).exposeText())))
                .contains(true);
    }

    private static void assertSpells(byte[] input, String written) {
        List<String> lines = written.lines().toList();
        assertThat(new EncodedText(input).decode().toString())
                .contains(lines.get(lines.size() - 1).split(" ", -1)[0]);
    }

    private interface Reader {
        void run() throws SieveException;
    }

    private static boolean accepts(Reader reader) {
        try {
            reader.run();
            return true;
        } catch (SieveException refused) {
            assertThat(refused).hasMessageContaining("; ");
            return false;
        }
    }
}
