package dev.sieve.internal.protocol;

import dev.sieve.keys.Credentials;
import dev.sieve.rig.Rig;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Peers that say what a test tells them to, with the JDK's blocking sockets and none of a client's own checks. */
public final class Peers {
    private Peers() {}

    public static SSLContext context(Path keystore) throws IOException, GeneralSecurityException {
        Credentials credentials = Credentials.load(keystore);
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "own", credentials.key(), new char[0], credentials.chain().toArray(new X509Certificate[0]));
        store.setCertificateEntry("ca", credentials.trusted().get(0));
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    public static Socket dial(Rig rig, String name, int port) throws IOException, GeneralSecurityException {
        return rig.own(
                context(rig.keystore(name)).getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port));
    }

    /** Sends a greeting, and returns the reply. */
    static Message greet(Socket socket, Message greeting) throws IOException {
        socket.getOutputStream().write(frame(greeting));
        return next(socket);
    }

    static byte[] frame(Message message) {
        ByteBuf frame = Framing.encode(message, Set.of());
        byte[] bytes = ByteBufUtil.getBytes(frame);
        frame.release();
        return bytes;
    }

    static Message next(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        FrameType type = FrameType.of(in.readUnsignedByte());
        int length = in.readInt();
        return type.read(Arrays.copyOf(in.readNBytes(Framing.padded(length)), length), Set.of());
    }

    /** Returns all that arrives until the other end hangs up, however it does that. */
    public static byte[] rest(Socket socket) {
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        try {
            socket.getInputStream().transferTo(rest);
        } catch (IOException reset) {
            // Closing with bytes unread resets a connection, and TLS ends with an alert.
        }
        return rest.toByteArray();
    }

    /** Answers one connection with these bytes, and returns the port. */
    public static int answer(Rig rig, javax.net.ServerSocketFactory sockets, byte[] answer) throws IOException {
        ServerSocket listener = rig.own(sockets.createServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        new Thread(() -> {
                    try (Socket socket = listener.accept()) {
                        socket.getOutputStream().write(answer);
                        rest(socket);
                    } catch (IOException hungUp) {
                        // The client is what is being tested.
                    }
                })
                .start();
        return listener.getLocalPort();
    }
}
