// Sends the files that appear in a folder, until it is stopped:
//   java -cp sieve-cli/target/sieve.jar examples/Watch.java keystores/client.p12 7483 outbox

import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.client.watch.Watcher;
import dev.sieve.keys.Credentials;
import java.nio.file.Path;
import java.time.Duration;

class Watch {
    public static void main(String[] args) throws Exception {
        Credentials keys = Credentials.load(Path.of(args[0]));
        ClientBuilder client = SieveClient.builder("localhost", Integer.parseInt(args[1]), keys);
        try (Watcher watcher = Watcher.builder(client, Path.of(args[2]), "watched/").settle(Duration.ofSeconds(1)).build()) {
            watcher.run(); // Returns when another thread closes the watcher.
        }
    }
}
