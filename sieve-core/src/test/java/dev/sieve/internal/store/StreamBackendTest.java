package dev.sieve.internal.store;

import static dev.sieve.BackendContract.METADATA;
import static dev.sieve.BackendContract.file;
import static dev.sieve.BackendContract.seeded;
import static dev.sieve.BackendContract.store;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import org.junit.jupiter.api.Test;

/** The part of the contract that applies to a backend which can be read only once, or only written. */
class StreamBackendTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Backend output = StreamBackend.writing(Channels.newChannel(out));
    private final Backend input = StreamBackend.reading(Channels.newChannel(new ByteArrayInputStream(seeded(10))));

    @Test
    void aStreamIsReadInOrderAndStopsShortAtItsEnd() throws IOException {
        assertThat(input.stat("other")).isNull();
        try (OpenFile stream = input.open(StreamBackend.NAME)) {
            assertThat(stream.info().kind()).isEqualTo(FileInfo.Kind.STREAM);
            assertThat(stream.info().metadata().mode()).isEqualTo(0600);
            ByteBuffer buffer = ByteBuffer.allocate(16);
            stream.readFully(0, buffer.limit(4));
            stream.readFully(4, buffer.limit(16));
            assertThat(buffer.flip()).isEqualTo(ByteBuffer.wrap(seeded(10)));
        }
    }

    @Test
    void aCancelledViewStopsReading() throws IOException {
        SieveException reason = new SieveException(SieveException.Kind.CONNECTION, "the peer has gone");
        Backend view = input.within("", () -> {
            throw reason;
        });
        assertThatThrownBy(() -> view.open(StreamBackend.NAME).readFully(0, ByteBuffer.allocate(1)))
                .isSameAs(reason);
    }

    @Test
    void onlyOneFileIsWritten() throws IOException {
        assertThat(store(output, OnExists.KEEP, "f", seeded(10))).isEqualTo(Backend.Committed.PLACED);
        assertThatThrownBy(() -> output.create("g", file(1))).hasMessageContaining("only one regular file");
        assertThat(out.toByteArray()).isEqualTo(seeded(10));
    }

    @Test
    void holesAreWrittenAsZerosAndNothingStartsAgain() throws IOException {
        Upload upload = output.create("f", file(4));
        upload.begin(0);
        upload.write(1, new ByteBuffer[] {ByteBuffer.wrap(new byte[] {7})});
        assertThatThrownBy(() -> upload.begin(0)).hasMessageContaining("the output is incomplete");
        upload.finish(4, METADATA);
        assertThat(out.toByteArray()).containsExactly(0, 7, 0, 0);
    }
}
