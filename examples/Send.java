// Sends a marked file to Receive.java, or to sieve serve:
//   java -cp sieve-cli/target/sieve.jar examples/Send.java keystores/client.p12 7483 examples/discharge-summary.txt

import dev.sieve.TransferReport;
import dev.sieve.client.SieveClient;
import dev.sieve.keys.Credentials;
import dev.sieve.mark.Marking;
import java.nio.file.Path;

class Send {
    public static void main(String[] args) throws Exception {
        Credentials keys = Credentials.load(Path.of(args[0]));
        int port = Integer.parseInt(args[1]);
        try (SieveClient client = SieveClient.builder("localhost", port, keys).marking(Marking.tags()).build()) {
            TransferReport report = client.send(Path.of(args[2]), "letters/");
            if (report.failed() > 0) throw new Exception(report.failures().get(0).detail());
            System.out.println(report.secureBytes() + " bytes encrypted, " + report.plainBytes() + " clear");
        }
    }
}
