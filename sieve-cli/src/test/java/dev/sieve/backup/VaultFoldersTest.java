package dev.sieve.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VaultFoldersTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aTreeComesBackAndADamagedFileLeavesNoOutput() throws Exception {
        Backups site = new Backups(rig);
        site.plantTree();
        Files.createDirectory(rig.source().resolve("hollow"));
        Files.createSymbolicLink(rig.source().resolve("link"), Path.of("/etc/absent"));
        Path sealed = rig.root().resolve("new/sealed");
        site.local(0, "vault", "encrypt", rig.source(), "-r", site.recipient, "-o", sealed);
        assertThat(Rig.filesIn(sealed))
                .contains("a.txt.age", "a.txt.age.age", "empty.age", "link")
                .doesNotContain("a.txt");
        site.local(
                0, "vault", "decrypt", sealed, "-i", site.key, "-o", rig.root().resolve("whole"));
        Map<String, String> expected = Backups.describe(rig.source(), true);
        assertThat(Backups.describe(rig.root().resolve("whole"), true)).isEqualTo(expected);

        // This is how a server holds the link.
        Files.delete(sealed.resolve("link"));
        Files.createSymbolicLink(sealed.resolve("link"), Path.of("/dev/null/sieve:/etc/absent"));
        Backups.flip(sealed.resolve("sub/deep/131072.age"), 100_000);
        assertThat(site.local(
                                6,
                                "vault",
                                "decrypt",
                                sealed,
                                "-i",
                                site.key,
                                "-o",
                                rig.root().resolve("rest"))
                        .err())
                .contains("sub/deep/131072.age: its content");
        expected.remove("sub/deep/131072");
        assertThat(Backups.describe(rig.root().resolve("rest"), true)).isEqualTo(expected);
    }

    @Test
    void anOutputThatOverlapsTheInputOrHoldsTheKeyIsRefused() throws Exception {
        Backups site = new Backups(rig);
        rig.write("f", "x");
        Path alias = Files.createSymbolicLink(rig.root().resolve("alias"), rig.source());
        for (Path output : new Path[] {rig.source(), alias.resolve("inside"), rig.root()}) {
            assertThat(site.local(2, "vault", "encrypt", rig.source(), "-r", site.recipient, "-o", output)
                            .err())
                    .contains("overlaps");
        }
        Path key = Files.copy(site.key, rig.inbox().resolve("key"));
        assertThat(site.local(2, "vault", "decrypt", rig.source(), "-i", key, "-o", rig.inbox())
                        .err())
                .contains("could replace");
        assertThat(Rig.filesIn(rig.source())).containsExactly("f");
    }
}
