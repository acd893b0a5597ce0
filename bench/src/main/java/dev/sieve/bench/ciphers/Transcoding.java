package dev.sieve.bench.ciphers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.process.Programs;
import dev.sieve.bench.process.Usage;
import dev.sieve.bench.report.Table;
import dev.sieve.internal.os.Workers;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** The study's job in user space: ffmpeg reads from a scheme through one named pipe, and writes to it through another. */
final class Transcoding {
    /**
     * What one job took.
     *
     * @param cipher the use of this process, which decrypts, encrypts and moves the bytes
     */
    record Job(double seconds, Usage ffmpeg, Usage cipher) {}

    /** One thread, so that every run gives the same bytes. */
    private static final String TRANSCODE =
            "ffmpeg -v error -y -threads 1 -f mpegts -i %s -threads 1 -c:v libx264 -preset ultrafast -f mpegts %s";

    private final Path folder;
    private final long sourceBytes;
    private final byte[] expected;

    /** Makes a video of 720p at 25 frames a second, and transcodes it once between plain files. */
    Transcoding(Path folder, int frames) throws IOException {
        this.folder = folder;
        Programs.run(
                words(
                        "ffmpeg -v error -f lavfi -i testsrc2=size=1280x720:rate=25 -frames:v %s"
                                + " -c:v mpeg2video -g 1 -q:v 2 source.ts",
                        frames),
                folder);
        Programs.run(words(TRANSCODE, "source.ts", "expected.ts"), folder);
        Programs.run(words("mkfifo in out"), folder);
        sourceBytes = Files.size(folder.resolve("source.ts"));
        expected = Files.readAllBytes(folder.resolve("expected.ts"));
    }

    String describe() {
        return Table.shown(sourceBytes / 1e6) + " MB of MPEG-2 to " + Table.shown(expected.length / 1e6)
                + " MB of H.264";
    }

    Job run(Scheme scheme) throws IOException {
        Workers.await(pump("source.ts", "stored-in", scheme::encrypt));
        Usage children = Usage.ofChildren();
        Usage self = Usage.ofThisProcess();
        long start = System.nanoTime();
        Future<Boolean> reading = pump("stored-in", "in", (from, to) -> scheme.decrypt(from, to, sourceBytes));
        Future<Boolean> writing = pump("out", "stored-out", scheme::encrypt);
        Programs.run(words(TRANSCODE, "in", "out"), folder);
        Workers.await(reading);
        Workers.await(writing);
        Job job = new Job(
                (System.nanoTime() - start) / 1e9,
                Usage.ofChildren().since(children),
                Usage.ofThisProcess().since(self));

        Workers.await(pump("stored-out", "found.ts", (from, to) -> scheme.decrypt(from, to, expected.length)));
        if (!Arrays.equals(expected, Files.readAllBytes(folder.resolve("found.ts")))) {
            throw new IOException("the video came out wrong under " + scheme);
        }
        return job;
    }

    private interface Filter {
        void pass(ReadableByteChannel from, WritableByteChannel to) throws IOException;
    }

    private Future<Boolean> pump(String from, String to, Filter filter) {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            try (FileChannel in = FileChannel.open(folder.resolve(from));
                    FileOutputStream out =
                            new FileOutputStream(folder.resolve(to).toFile())) {
                filter.pass(in, out.getChannel());
                return true;
            }
        });
        Workers.once("bench-pump", task);
        return task;
    }
}
