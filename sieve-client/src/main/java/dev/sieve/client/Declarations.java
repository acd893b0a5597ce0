package dev.sieve.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.protocol.Declaration;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.transfer.SendOptions;
import java.util.HexFormat;

/** Tells a server how the client marks, and refuses a session that could not be inspected as the operator asked. */
final class Declarations {
    private Declarations() {}

    static void send(Link link, ClientOptions options) throws SieveException {
        SendOptions sending = options.sending();
        if (sending.hasView() && !link.has(Feature.VIEW)) {
            throw new SieveException(
                    SieveException.Kind.REFUSED,
                    "the server is too old for an inspectable transfer; upgrade the server");
        }
        if (sending.hasView() && !link.has(Feature.CLEAR)) throw noPlainChannel("this connection has none");
        Marker marker = sending.marker();
        // Silence declares that everything goes over TLS.
        if (!link.has(Feature.DECLARATION) || !(marker.allowsClear() || sending.hasView())) return;
        String digest = marker.policyDigest();
        if (digest.isEmpty())
            digest =
                    HexFormat.of().formatHex(Sha256.ofJdk().digest(marker.kind().getBytes(UTF_8)));
        link.declare(
                new Declaration(marker.kind(), digest, sending.view() == SendOptions.View.NAMED, options.allowClear()));
    }

    static SieveException noPlainChannel(String cause) {
        return new SieveException(
                SieveException.Kind.CONNECTION,
                "an inspectable transfer needs a plain channel, and none opened (" + cause
                        + "); let plain channels through to the server's port");
    }
}
