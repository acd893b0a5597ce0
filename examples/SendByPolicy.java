// Sends a file, and encrypts only what a policy calls secret:
//   java -cp sieve-cli/target/sieve.jar examples/SendByPolicy.java keystores/client.p12 7483 \
//       examples/policies/orders.yaml examples/orders.csv

import dev.sieve.FileResult;
import dev.sieve.TransferListener;
import dev.sieve.client.SieveClient;
import dev.sieve.keys.Credentials;
import dev.sieve.policy.Policy;
import java.nio.file.Path;

class SendByPolicy {
    public static void main(String[] args) throws Exception {
        Credentials keys = Credentials.load(Path.of(args[0]));
        Policy policy = Policy.load(Path.of(args[2]));
        TransferListener printer = new TransferListener() {
            @Override
            public void onFile(FileResult file) {
                System.out.println(file.path() + ": " + file.status() + ", " + file.plainBytes() + " bytes clear");
            }
        };
        try (SieveClient client = SieveClient.builder("localhost", Integer.parseInt(args[1]), keys)
                .marking(policy.marking())
                .listener(printer)
                .build()) {
            client.send(Path.of(args[3]), "exports/");
        }
    }
}
