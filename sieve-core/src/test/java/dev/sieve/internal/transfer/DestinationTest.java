package dev.sieve.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Request;
import dev.sieve.internal.protocol.Samples;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our own client sends no such names, so they go straight to the rules behind both put and get. */
class DestinationTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "..",
                "../outside/x",
                "a/../../outside/x",
                "OUTSIDE/x",
                "door/x",
                "a\0b",
                "a//b",
                ".",
                ".sieve-00000000000000000000000000000000.part"
            })
    void anEntryThatLeadsOutIsRefused(String name, @TempDir Path root) throws IOException {
        Path outside = Files.createDirectory(root.resolve("outside"));
        Path inbox = Files.createDirectory(root.resolve("inbox"));
        Files.createSymbolicLink(inbox.resolve("door"), outside);
        try (Backend backend = DiskBackend.serve(inbox, false)) {
            Destination destination = new Destination(
                    backend,
                    new Request.Put("", false, false),
                    new Destination.Rules(OnExists.REPLACE, true, false),
                    folder -> {});
            for (Entry.Kind kind : List.of(Entry.Kind.FILE, Entry.Kind.FOLDER, Entry.Kind.LINK)) {
                IncomingEntry entry = new IncomingEntry(
                        0, new Entry(kind, name.replace("OUTSIDE", outside.toString()), 0, Samples.ATTRIBUTES, "a"));
                destination.compare(List.of(entry));

                assertThat(((Verdict) entry.answer).outcome()).isEqualTo(FileResult.Outcome.FORBIDDEN);
            }
        }
        assertThat(outside).isEmptyDirectory();
    }
}
