package dev.sieve.client.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A watcher's state is refused, or holds the last state that its whole records give for each name. */
class StateFileFuzzTest extends FuzzTest {
    private static final String OWNER = "a folder";

    @Override
    protected List<byte[]> seeds() throws IOException {
        Path path = saved(new byte[0]);
        try (StateFile file = StateFile.open(path, OWNER, new DeliveryTable(DeliveryTable.MAX_NAMES))) {
            for (int i = 0; i < 40; i++) file.append(1 + i % 30, i % 7);
        }
        return List.of(Files.readAllBytes(path));
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        DeliveryTable table = new DeliveryTable(DeliveryTable.MAX_NAMES);
        try {
            StateFile.open(saved(input), OWNER, table).close();
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
            return false;
        }
        Map<Long, Long> expected = new HashMap<>();
        ByteBuffer records = ByteBuffer.wrap(input);
        for (int at = 16; at + 16 <= input.length; at += 16) expected.put(records.getLong(at), records.getLong(at + 8));
        expected.remove(0L);
        Map<Long, Long> held = new HashMap<>();
        table.forEach(held::put);
        assertThat(held).isEqualTo(expected);
        return true;
    }
}
