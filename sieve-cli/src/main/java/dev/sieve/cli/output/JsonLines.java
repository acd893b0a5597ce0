package dev.sieve.cli.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Writes one JSON object a line, in ASCII, so that no name can drive a terminal or break a line. */
public final class JsonLines {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    /** Writes an object's fields. */
    public interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private JsonLines() {}

    /** Streams an object of any length. One that breaks off is left unclosed, so that nobody takes it for whole. */
    public static void write(OutputStream out, Fields fields) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
        } finally {
            out.write('\n');
        }
    }

    /** Returns a short object as a line without its end. */
    public static String line(Fields fields) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            write(out, fields);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(US_ASCII).stripTrailing();
    }
}
