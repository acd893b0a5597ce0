package dev.sieve.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Programs that make and play video. A test that needs one skips without it. */
public final class Media {
    private Media() {}

    /** Runs ffmpeg in a folder, on arguments that hold no spaces, and returns its standard output. */
    public static String ffmpeg(Path folder, String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("ffmpeg", "-nostdin", "-v", "error"));
        command.addAll(List.of(arguments.split(" ", -1)));
        Path errors = folder.resolveSibling("ffmpeg.log");
        Process ffmpeg =
                start(new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors.toFile()));
        try {
            String out = new String(ffmpeg.getInputStream().readAllBytes(), UTF_8);
            assertThat(ffmpeg.waitFor()).as(() -> contentOf(errors.toFile())).isZero();
            return out;
        } finally {
            ffmpeg.destroyForcibly();
        }
    }

    /** Keeps a program from being sent to a proxy. */
    public static ProcessBuilder direct(ProcessBuilder program) {
        program.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
        return program;
    }

    private static Process start(ProcessBuilder program) {
        try {
            return direct(program).start();
        } catch (IOException missing) {
            return Assumptions.abort(program.command().get(0) + " is not installed");
        }
    }
}
