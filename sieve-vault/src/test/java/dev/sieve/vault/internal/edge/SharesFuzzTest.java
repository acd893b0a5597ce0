package dev.sieve.vault.internal.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.internal.folder.Shelf;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Share files and all that an edge and a viewer say to each other are refused in words, or written back unchanged. */
class SharesFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        X25519Identity key = X25519Identity.generate();
        Grant grant = Grant.of(key);
        return latin1(
                grant.edge().exposeText(),
                grant.viewer().exposeText(),
                key.exposeText(),
                grant.viewer().exposeAuthorization(),
                EdgeProtocol.transform(List.of(new byte[32], new byte[32])),
                "12 -3 a/b%20c\n0 0 d\n",
                "https://[::1]:8443/a%20b/");
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        Path file = saved(input);
        String text = new String(input, ISO_8859_1);
        byte[] credential = EdgeProtocol.credentialIn(text);
        if (credential != null) assertThat(credential).hasSize(ShareText.FIELD_BYTES);
        return List.of(
                        accepts(() -> assertSpells(
                                input,
                                ShareText.read(file, EdgeShare::parse).get(0).exposeText())),
                        accepts(() -> assertSpells(input, ViewerShare.read(file).exposeText())),
                        accepts(() -> assertSpells(
                                input,
                                KeyFile.read(file, X25519Identity::parse).get(0).exposeText())),
                        accepts(() -> assertThat(EdgeProtocol.pointsIn(text)).allMatch(point -> point.length == 32)),
                        accepts(() -> checkListing(EdgeProtocol.filesIn(text))),
                        accepts(() -> assertThat(EdgeUrl.parse(text).name().split("/", -1))
                                .doesNotContain("..")))
                .contains(true);
    }

    private static void checkListing(List<Shelf.Listed> files) throws SieveException {
        assertThat(EdgeProtocol.filesIn(EdgeProtocol.listing(files))).isEqualTo(files);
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
