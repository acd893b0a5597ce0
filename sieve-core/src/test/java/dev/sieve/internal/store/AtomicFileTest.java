package dev.sieve.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    private static final byte[] KEY = {1, 2, 3};

    @TempDir
    Path dir;

    @Test
    void itsFolderMayBeALink() throws IOException {
        Path real = Files.createDirectory(dir.resolve("real"));
        Path link = Files.createSymbolicLink(dir.resolve("link"), real);
        AtomicFile.createSecret(link.resolve("key"), KEY);
        assertThat(real.resolve("key")).hasBinaryContent(KEY);
    }

    @Test
    void aSecretReplacesNothingAndLeavesNoCopy() throws IOException {
        Path taken = Files.writeString(dir.resolve("key"), "old");
        assertThatThrownBy(() -> AtomicFile.createSecret(taken, KEY)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(taken).hasContent("old");
        assertThat(dir.toFile().list()).containsExactly("key");
    }

    @Test
    void ofRivalsThatMayReplaceNothingExactlyOneWins() throws Exception {
        int rounds = 50;
        ExecutorService threads = Executors.newCachedThreadPool();
        CyclicBarrier together = new CyclicBarrier(4);
        try {
            for (int round = 0; round < rounds; round++) {
                Path target = dir.resolve("key" + round);
                Callable<Integer> rival = () -> {
                    try (AtomicFile file = new AtomicFile(target, true)) {
                        file.write(ByteBuffer.allocate(1));
                        together.await();
                        file.publish(false);
                        return 1;
                    } catch (FileAlreadyExistsException lost) {
                        return 0;
                    }
                };
                int winners = 0;
                for (Future<Integer> won : threads.invokeAll(Collections.nCopies(together.getParties(), rival))) {
                    winners += won.get();
                }
                assertThat(winners).isOne();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(dir.toFile().list()).hasSize(rounds);
    }
}
