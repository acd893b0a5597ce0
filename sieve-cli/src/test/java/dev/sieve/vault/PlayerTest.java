package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.sieve.Mongod;
import dev.sieve.cli.Served;
import dev.sieve.edge.Media;
import dev.sieve.edge.Owner;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Site;
import dev.sieve.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real browser on an encrypted video. */
class PlayerTest {
    /** A browser calls all of a video seekable only if its server has ranges. */
    private static final String PAGE = """
            <!doctype html><video muted></video><script type="module">
            const video = document.querySelector('video');
            const next = event => new Promise(done => video.addEventListener(event, done, {once: true}));
            const report = text => fetch('/report?text=' + encodeURIComponent(text));
            video.onerror = () => report('error: ' + video.error.message);
            video.src = '%s';
            await video.play();
            while (video.currentTime === 0) await next('timeupdate');
            video.pause();
            video.currentTime = 19.5;
            await next('seeked');
            const landed = video.currentTime;
            video.play();
            await next('ended');
            report(`${video.videoWidth} wide, seekable to ${video.seekable.end(0)}, from ${landed} to ${video.currentTime}`);
            </script>
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void chromiumPlaysSeeksAndReachesTheEnd() throws Exception {
        // Lossless, for a file of many chunks; and its index comes last, so even starting takes a seek.
        Media.ffmpeg(
                rig.source(),
                "-f lavfi -i testsrc2=duration=20:size=320x180:rate=10 -c:v libx264 -preset ultrafast -qp 1 -g 10 film.mp4");
        Owner owner = new Owner(rig);
        assertThat(Files.size(
                        owner.store("film.mp4", Files.readAllBytes(rig.source().resolve("film.mp4")))))
                .isGreaterThan(1 << 20);
        Served vault = owner.serveVault();

        CompletableFuture<String> report = new CompletableFuture<>();
        Site page = request -> {
            if (request.path().equals("/report")) report.complete(request.parameter("text"));
            return Reply.text(200, "text/html", PAGE.formatted(vault.url() + "/film.mp4"));
        };
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        File log = rig.root().resolve("chromium.log").toFile();
        Process chromium = browse(
                rig.own(new HttpServer(loopback, null, page, Limits.DEFAULT, rig.notes::add))
                        .url(),
                log);

        Rig.await("the page reports", () -> report.isDone() || !chromium.isAlive());
        assertThat(report).as(() -> contentOf(log)).isCompletedWithValue("320 wide, seekable to 20, from 19.5 to 20");
        assertThat(vault.log()).isEmpty();
    }

    private Process browse(String url, File log) throws IOException {
        Mongod.assumeInstalled("chromium");
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + rig.root().resolve("profile"),
                url));
        if (System.getProperty("user.name").equals("root")) command.add(1, "--no-sandbox");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("HOME", rig.root().toString());
        builder.environment().put("TMPDIR", rig.root().toString());
        // Its helpers outlive it and write to its profile. They share its output, so cat ends when the last has gone.
        List<Process> pipeline = ProcessBuilder.startPipeline(
                List.of(Media.direct(builder), new ProcessBuilder("cat").redirectOutput(log)));
        Process chromium = pipeline.get(0);
        rig.own(() -> {
            List<ProcessHandle> children = chromium.descendants().toList();
            chromium.destroyForcibly().waitFor();
            children.forEach(ProcessHandle::destroyForcibly);
            pipeline.get(1).waitFor();
        });
        return chromium;
    }
}
