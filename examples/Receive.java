// Stores in a folder what clients on this machine send, until it is stopped:
//   java -cp sieve-cli/target/sieve.jar examples/Receive.java keystores/server.p12 7483 inbox

import dev.sieve.keys.Credentials;
import dev.sieve.server.SieveServer;
import java.net.InetSocketAddress;
import java.nio.file.Path;

class Receive {
    public static void main(String[] args) throws Exception {
        Credentials keys = Credentials.load(Path.of(args[0]));
        InetSocketAddress address = new InetSocketAddress("localhost", Integer.parseInt(args[1]));
        try (SieveServer server = SieveServer.builder(Path.of(args[2]), keys).listen(address).start()) {
            System.out.println("listening on port " + server.address().getPort());
            server.awaitClose();
        }
    }
}
