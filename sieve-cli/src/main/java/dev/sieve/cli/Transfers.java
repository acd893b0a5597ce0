package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.process.Interruption;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;

/** Runs one transfer of a command, from building the client to the exit code. */
final class Transfers {
    /** What a command asks of its client. */
    interface Job {
        TransferReport run(SieveClient client) throws SieveException;
    }

    private Transfers() {}

    static int run(ClientBuilder builder, TransferOutput output, Job job) throws SieveException {
        Preload.await();
        try (SieveClient client = builder.listener(output).build();
                Interruption onSignal = new Interruption(client::close)) {
            return output.finish(job.run(client));
        } catch (SieveException e) {
            output.fail(e);
            throw e;
        }
    }
}
