package dev.sieve.client.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryTableTest {
    @TempDir
    Path folder;

    @Test
    void itAgreesWithAMap() {
        DeliveryTable table = new DeliveryTable(10_000);
        Map<Long, Long> map = new HashMap<>();
        Random random = new Random(3);
        for (long state = 1; state < 20_000; state++) {
            long key = Hashes.of("f" + random.nextInt(5000));
            assertThat(table.stateOf(key)).isEqualTo(map.getOrDefault(key, DeliveryTable.UNKNOWN));
            table.put(key, state);
            map.put(key, state);
        }
        assertThat(table.size()).isEqualTo(map.size());
    }

    @Test
    void namesThatAreGoneAreForgottenOnlyWhenRoomIsShort() {
        DeliveryTable table = new DeliveryTable(100);
        for (long key = 1; key <= 50; key++) table.put(key, 7);
        table.endScan();
        table.endScan();
        assertThat(table.size()).isEqualTo(50);

        for (long key = 51; key <= 101; key++) assertThat(table.put(key, 7)).isEqualTo(key <= 100);
        assertThat(table.hasGaps()).isTrue();
        table.stateOf(1);
        table.endScan();
        assertThat(List.of(table.stateOf(1), table.stateOf(2), table.stateOf(100)))
                .containsExactly(7L, 0L, 7L);
        assertThat(table.hasGaps()).isFalse();
    }

    @Test
    void theStateFileStaysSmallAndSurvivesATornRecord() throws IOException {
        Path path = folder.resolve("state");
        try (Deliveries deliveries = open(path, "owner")) {
            for (int state = 1; state <= 10_000; state++) deliveries.add("f" + state % 10, state);
            deliveries.save();
            deliveries.add("last", 1);
        }
        assertThat(Files.size(path)).isEqualTo(12 * 16);
        Files.write(path, new byte[] {1, 2, 3}, StandardOpenOption.APPEND);
        try (Deliveries deliveries = open(path, "owner")) {
            deliveries.add("later", 2);
        }
        try (Deliveries deliveries = open(path, "owner")) {
            assertThat(Stream.of("f0", "f9", "last", "later", "other").map(deliveries::stateOf))
                    .containsExactly(10_000L, 9999L, 1L, 2L, DeliveryTable.UNKNOWN);
        }
    }

    @Test
    void aStateFileThatIsNotOursIsRefusedAndLeftAlone() throws IOException {
        Path path = folder.resolve("state");
        try (Deliveries first = open(path, "owner")) {
            first.add("a", 1);
            assertThatThrownBy(() -> open(path, "owner")).hasMessageContaining("another watcher has it open");
        }
        assertThatThrownBy(() -> open(path, "other")).hasMessageContaining("another folder or destination");
        Path letter = Files.writeString(folder.resolve("letter"), "Dear all, this is no state file.");
        assertThatThrownBy(() -> open(letter, "owner")).hasMessageContaining("it holds something else");
        assertThat(letter).hasContent("Dear all, this is no state file.");
    }

    private static Deliveries open(Path path, String owner) throws SieveException {
        DeliveryTable table = new DeliveryTable(100);
        return new Deliveries(table, StateFile.open(path, owner, table), note -> {
            throw new AssertionError(note);
        });
    }
}
