package dev.sieve.internal.transport;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.text.Causes;
import dev.sieve.keys.Credentials;
import dev.sieve.keys.Trust;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.ReferenceCountedOpenSslEngine;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.interfaces.ECKey;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** TLS 1.3 with one side's credentials. It is mutual, except for HTTPS. */
public final class Tls implements AutoCloseable {
    private final SslContext context;

    private Tls(SslContextBuilder builder, Credentials credentials, @Nullable Trust peers, Transport transport)
            throws SieveException {
        builder.sslProvider(transport.tlsProvider()).protocols("TLSv1.3");
        if (peers != null) checkVerifiable(credentials, transport);
        // BoringSSL ignores this, and goes by the CPU itself.
        if (!transport.fastAes() && transport.tlsProvider() == SslProvider.JDK) {
            builder.ciphers(List.of("TLS_CHACHA20_POLY1305_SHA256", "TLS_AES_128_GCM_SHA256"));
        }
        try {
            if (peers != null) builder.trustManager(peers.managers());
            else builder.trustManager(credentials.trusted()); // Unused, but the default would load the public CAs.
            context = transport.tlsAdjustment().apply(builder).build();
        } catch (SSLException | GeneralSecurityException | IllegalArgumentException e) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "TLS cannot use the keys of " + credentials.name() + ": " + Causes.of(e) + "; use EC or RSA keys",
                    e);
        }
    }

    /** BoringSSL signs with a P-521 key but does not offer to verify one, so a peer like us would only hang up. */
    private static void checkVerifiable(Credentials credentials, Transport transport) throws SieveException {
        if (transport.tlsProvider() != SslProvider.JDK
                && credentials.key() instanceof ECKey key
                && key.getParams().getOrder().bitLength() == 521) {
            throw new SieveException(
                    SieveException.Kind.USAGE,
                    "the key of " + credentials
                            + " is on the curve P-521, which the TLS library does not accept from a peer;"
                            + " use an EC P-256, EC P-384 or RSA key");
        }
    }

    public static Tls forClient(Credentials credentials, Transport transport) throws SieveException {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .keyManager(new OwnKey(credentials))
                .endpointIdentificationAlgorithm("HTTPS");
        return new Tls(builder, credentials, credentials.trustForServers(), transport);
    }

    public static Tls forServer(Credentials credentials, Transport transport) throws SieveException {
        SslContextBuilder builder =
                SslContextBuilder.forServer(new OwnKey(credentials)).clientAuth(ClientAuth.REQUIRE);
        return new Tls(builder, credentials, credentials.trustForClients(), transport);
    }

    /** Asks clients for no certificate: they prove themselves in their requests. */
    public static Tls forHttps(Credentials credentials, Transport transport) throws SieveException {
        return new Tls(SslContextBuilder.forServer(new OwnKey(credentials)), credentials, null, transport);
    }

    /** Makes and drops a client's engine that has no key and trusts nobody, which loads all that a real one needs. */
    static void preload(Transport transport) {
        try {
            TrustManagerFactory nobody = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            KeyStore empty = KeyStore.getInstance(KeyStore.getDefaultType());
            empty.load(null, null);
            nobody.init(empty);
            SslContext unused = SslContextBuilder.forClient()
                    .sslProvider(transport.tlsProvider())
                    .trustManager(nobody)
                    .build();
            ReferenceCountUtil.release(unused.newEngine(Buffers.POOL));
            ReferenceCountUtil.release(unused);
        } catch (GeneralSecurityException | IOException e) {
            // The real context will meet the same trouble, and name it.
        }
    }

    /** Returns a handler that accepts only a server whose certificate names {@code host}. */
    public SslHandler clientHandler(String host, int port) {
        return tuned(context.newHandler(Buffers.POOL, host, port));
    }

    public SslHandler serverHandler() {
        return tuned(context.newHandler(Buffers.POOL));
    }

    private static SslHandler tuned(SslHandler handler) {
        handler.setHandshakeTimeoutMillis(0); // One deadline covers the whole greeting.
        handler.setWrapDataSize(0); // Frames are large already, and merging them would copy them.
        if (handler.engine() instanceof ReferenceCountedOpenSslEngine) {
            // A handshake waits for whole records, and Netty would keep a buffer for each byte that trickles in.
            handler.setCumulator(SslHandler.MERGE_CUMULATOR);
            handler.handshakeFuture().addListener(done -> handler.setCumulator(SslHandler.COMPOSITE_CUMULATOR));
        }
        return handler;
    }

    @Override
    public void close() {
        ReferenceCountUtil.release(context);
    }
}
