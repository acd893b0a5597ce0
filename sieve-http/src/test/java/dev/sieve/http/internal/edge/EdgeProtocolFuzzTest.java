package dev.sieve.http.internal.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.http.internal.player.Catalog;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.share.Grant;
import java.util.List;

/** All that an edge and a viewer say to each other is refused in words, or written back unchanged. */
class EdgeProtocolFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        return latin1(
                EdgeProtocol.authorization(Grant.of(X25519Identity.generate()).viewer()),
                EdgeProtocol.transform(List.of(new byte[32], new byte[32])),
                "12 -3 a/b%20c\n0 0 d\n",
                "https://[::1]:8443/a%20b/");
    }

    @Override
    protected boolean check(byte[] input) {
        String text = new String(input, ISO_8859_1);
        byte[] credential = EdgeProtocol.credentialIn(text);
        if (credential != null) assertThat(credential).hasSize(32);
        return List.of(
                        accepts(() -> assertThat(EdgeProtocol.pointsIn(text)).allMatch(point -> point.length == 32)),
                        accepts(() -> checkListing(EdgeProtocol.filesIn(text))),
                        accepts(() -> assertThat(EdgeUrl.parse(text).name().split("/", -1))
                                .doesNotContain("..")))
                .contains(true);
    }

    private static void checkListing(List<Catalog.Entry> files) throws SieveException {
        assertThat(EdgeProtocol.filesIn(EdgeProtocol.listing(files))).isEqualTo(files);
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
