package dev.sieve.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.TransferReport;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SieveClient;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real sockets through a relay that delays every read, so that each connection has a long round trip and a low rate. */
class LongLinkTest {
    private static final int KEY_LIMIT_BYTES = 8 << 20;

    @RegisterExtension
    final Rig rig = new Rig();

    private final Map<Relay.Flow, Long> carried = new ConcurrentHashMap<>();

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void channelsOpenByThemselves(boolean sending, boolean secure) throws Exception {
        TransferReport report = transfer(
                sending,
                4,
                choices ->
                        secure ? choices : choices.marking(Marking.allPublic()).allowClear(true));

        assertThat(report.channels()).hasSizeBetween(4, 16);
        assertThat(report.channels())
                .filteredOn(use -> use.bytes() > 0)
                .hasSizeGreaterThan(1)
                .allMatch(use -> use.secure() == secure);
    }

    @Test
    void aGivenNumberOfChannelsIsObeyed() throws Exception {
        assertThat(transfer(true, 4, choices -> choices.secureChannels(2)).channels())
                .hasSize(2);
        assertThat(carried).hasSize(2 * 2);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 1", "true, 3"})
    void noTlsKeyProtectsMoreThanItsLimit(boolean sending, int channels) throws Exception {
        System.setProperty("sieve.keyLimit", String.valueOf(KEY_LIMIT_BYTES));
        try {
            transfer(sending, 0, choices -> choices.secureChannels(channels));
        } finally {
            System.clearProperty("sieve.keyLimit");
        }

        // TLS adds 22 bytes to each record of 16 KiB.
        assertThat(carried.values()).allMatch(bytes -> bytes < KEY_LIMIT_BYTES * 1.002);
        assertThat(carried.size() / 2).isGreaterThan(channels);
    }

    private TransferReport transfer(boolean sending, int delayMillis, UnaryOperator<ClientBuilder> choices)
            throws Exception {
        byte[] content = new byte[56 << 20];
        new Random(1).nextBytes(content);
        Path here = rig.source().resolve("file");
        Path there = rig.inbox().resolve("file");
        Files.write(sending ? here : there, content);
        int port = rig.serve(server -> server.allowGet(true).marking(Marking.allPublic()))
                .address()
                .getPort();
        Relay relay = rig.own(new Relay(port, (flow, from, to) -> {
            byte[] buffer = new byte[48 * 1024];
            for (int bytes = from.read(buffer); bytes > 0; bytes = from.read(buffer)) {
                LockSupport.parkNanos(delayMillis * 1_000_000L);
                carried.merge(flow, (long) bytes, Long::sum);
                to.write(buffer, 0, bytes);
            }
        }));
        SieveClient client = rig.client(relay.port(), choices);
        TransferReport report = sending ? client.send(here, "") : client.get("file", here);
        assertThat(Files.mismatch(here, there)).isEqualTo(-1);
        return report;
    }
}
