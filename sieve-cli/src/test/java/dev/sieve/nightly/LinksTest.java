package dev.sieve.nightly;

import static dev.sieve.nightly.SystemTree.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.OnExists;
import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Hard links, snapshots that share files, and following symbolic links. */
class LinksTest {
    private static final String STATE =
            "find . -printf '%p %m %U %T@ %i\\n' | sort; find . -type f -exec cksum {} + | sort";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void contentTravelsOnceHoweverFarApartItsNamesAre() throws Exception {
        sh(
                rig.source(),
                "mkdir a z; for i in $(seq 300); do echo 123 > a/$i; done; cp -al a/. z; head -c 3000000 /dev/urandom > big; ln big big2");
        Site site = Site.open(rig);
        assertThat(Site.total(site.sendAll("-H", "--secure-channels", "3"), "bytes"))
                .isEqualTo(300 * 4 + 3_000_000);
        assertThat(sh(rig.inbox(), "find . -type f -printf '%n\\n' | uniq -c")).isEqualTo("602 2");
        assertThat(Trees.describe(rig.inbox())).isEqualTo(Trees.describe(rig.source()));
        assertThat(Site.total(site.sendAll("-H"), "files")).isZero();

        sh(rig.source(), "echo more >> a/1");
        assertThat(Site.named(site.sendAll("-H", "-n"), "sent")).containsExactlyInAnyOrder("a/1", "z/1");
        assertThat(Site.named(site.sendAll("-H"), "sent")).containsExactlyInAnyOrder("a/1", "z/1");
        assertThat(Files.isSameFile(rig.inbox().resolve("a/1"), rig.inbox().resolve("z/1")))
                .isTrue();
    }

    @Test
    void aLaterNameArrivesWithItsOwnContentIfTheReceiverKeepsAnotherFirst() throws Exception {
        sh(rig.source(), "echo new > a; ln a b");
        Site site = Site.open(rig, server -> server.onExists(OnExists.KEEP));
        sh(rig.inbox(), "echo older > a");
        Site.exits(0, site.sendAll("-H"));
        assertThat(sh(rig.inbox(), "cat a b")).isEqualTo("older\nnew");
    }

    @Test
    void snapshotsShareUnchangedFilesAndNeverChangeAfterwards() throws Exception {
        sh(
                rig.source(),
                "mkdir d; for f in same mode time later d/deep; do echo $f > $f; done; head -c 2000000 /dev/urandom > edited; touch -d 2020-01-01 *");
        Site site = Site.open(rig);
        String source = rig.source() + "/";
        assertThat(site.ok("send", "-a", "--link-dest=../none", source, site.at("one/"))
                        .err())
                .contains("../none is missing");
        String first = sh(rig.inbox().resolve("one"), STATE);

        sh(rig.inbox(), "ln -s one latest");
        sh(rig.source(), "chmod 600 mode; echo more >> edited");
        Finished second = site.run("send", "-a", "--json", "--delta", "--link-dest=../latest", source, site.at("two/"));
        assertThat(Site.named(second, "sent")).containsExactly("edited");
        assertThat(Site.total(second, "bytes")).isLessThan(100_000);
        assertThat(sh(rig.inbox(), "find two -type f -links 2 | sort").lines())
                .containsExactly("two/d/deep", "two/later", "two/same", "two/time");

        sh(rig.source(), "chmod 640 later; touch time");
        assertThat(Site.total(site.run("send", "--json", "--checksum", source, site.at("two/")), "bytes"))
                .isZero();
        assertThat(Trees.describe(rig.inbox().resolve("two"))).isEqualTo(Trees.describe(rig.source()));
        assertThat(sh(rig.inbox().resolve("one"), STATE)).isEqualTo(first);

        site.ok("get", "-a", site.at("one/"), rig.root() + "/here/one/");
        site.ok("get", "-a", "--link-dest=../one", site.at("two/"), rig.root() + "/here/two/");
        site.ok(
                "get",
                "-a",
                "--link-dest",
                rig.root() + "/here/one",
                site.at("two/"),
                Files.createDirectory(rig.root().resolve("three")));
        assertThat(sh(rig.root(), "find three -type f -links 3 | sort").lines())
                .containsExactly("three/d/deep", "three/same");
        assertThat(Trees.describe(rig.root().resolve("three"))).isEqualTo(Trees.describe(rig.source()));
    }

    @Test
    void newOwnersAndAttributesNeverReachAnEarlierSnapshot() throws Exception {
        Path source = SystemTree.make(rig.source());
        Path before = rig.root().resolve("before");
        Programs.run("cp", "-a", source, before);
        Site site = Site.open(rig);
        site.ok("send", "-aHAX", source + "/", site.at("one/"));
        assertThat(Site.total(
                        site.run("send", "-aHAX", "--json", "--link-dest=../one", source + "/", site.at("two/")),
                        "bytes"))
                .isZero();
        assertThat(sh(rig.inbox(), "stat -c %h two/bin/su two/shadow")).isEqualTo("6\n2");

        sh(source, "chmod 640 home/ann/notes");
        site.ok("send", source + "/home/ann/notes", site.at("two/home/ann/"));
        assertThat(sh(rig.inbox(), "getfattr -m - two/home/ann/notes")).contains("user.colour", "user.sieve.stat");
        sh(source, "chown 50 bin/su; setfattr -n user.new -v 1 shadow; setfacl -m u:8:r shared/older");
        site.ok("send", "-aHAX", source + "/", site.at("two/"));
        site.ok("get", "-aHAX", site.at(""), rig.root() + "/back/");
        SystemTree.assertSame(before, rig.root().resolve("back/one"));
        SystemTree.assertSame(source, rig.root().resolve("back/two"));
    }

    @Test
    void aSnapshotSharesLinksAndPipesAndItemizesOnlyWhatChanged() throws Exception {
        sh(
                rig.source(),
                "mkdir d e; ln -s d same; ln -s d moved; mkfifo pipe; find . -exec touch -h -d 2020-01-01 {} +");
        Site site = Site.open(rig);
        site.ok("send", "-a", rig.source() + "/", site.at("one/"));
        sh(rig.source(), "ln -sfn e moved; chmod 700 e");

        Finished second = site.ok("send", "-ai", "--link-dest=../one", rig.source() + "/", site.at("two/"));

        assertThat(second.out().lines().filter(line -> line.matches("[.c].{10} .*")))
                .containsExactly("cd..t...... ./", "cd...p..... e/", "cLc.t...... moved");
        assertThat(sh(rig.inbox(), "stat -c %h two/same two/pipe; readlink one/moved"))
                .isEqualTo("2\n2\nd");
    }

    @Test
    void anEncryptedSnapshotOfUnchangedHardLinksItemizesNothing() throws Exception {
        sh(rig.source(), "echo x > a; ln a b");
        String recipient = Cli.run(rig, "vault", "keygen", "-o", rig.root().resolve("key"))
                .out()
                .strip();
        Site site = new Site(
                rig, Site.serve(List.of(), rig, "--encrypt-to", recipient).port());
        site.ok("send", "-aH", rig.source() + "/", site.at("one/"));

        Finished second = site.run("send", "-aHi", "--json", "--link-dest=../one", rig.source() + "/", site.at("two/"));

        assertThat(Site.exits(0, second).out()).doesNotContain("\"changes\"");
        assertThat(sh(rig.inbox(), "stat -c %h two/b.age")).isEqualTo("4");
    }

    @Test
    void aLinksTargetKeepsEverySlash() throws Exception {
        String accented = "$(printf '\\303\\251')";
        sh(rig.source(), "ln -s d changed; ln -s " + accented + "/ accented; ln -s a//b doubled");
        Site site = Site.open(rig);
        Site.exits(0, site.sendAll());
        sh(rig.source(), "ln -sfn d/ changed");

        assertThat(Site.named(site.sendAll(), "sent")).containsExactly("changed");
        assertThat(sh(rig.inbox(), "readlink accented changed doubled")).isEqualTo("\u00e9/\nd/\na//b");
    }

    @Test
    void aSnapshotOutsideTheClientsFolderIsRefusedBeforeAnythingChanges() throws Exception {
        sh(rig.source(), "echo x > f");
        Site site = Site.open(rig, server -> server.perClient(true));
        sh(
                rig.inbox(),
                "mkdir -p client/fine other; cp -p " + rig.source()
                        + "/f other; ln -s ../other client/out; ln -s $PWD/other client/fine/absolute");
        for (String path : List.of("../../other", "../out", "../fine/absolute", rig.inbox() + "/other")) {
            Finished refused = site.run("send", "-a", "--link-dest", path, rig.source() + "/", site.at("today/"));
            assertThat(Site.exits(4, refused).err()).contains("leads out of the served folder");
        }
        assertThat(rig.inbox().resolve("client/today")).doesNotExist();
    }

    @Test
    void copyLinksFollowsAnyLocalLinkButNoneOutOfTheServedFolder() throws Exception {
        Site site = Site.open(rig);
        sh(rig.root(), "mkdir outside; echo secret > outside/f");
        String links =
                "mkdir d; echo inside > d/f; ln -s d/f file; ln -s d folder; ln -s ../file d/again; ln -s nothing dangling;"
                        + " ln -s . loop; ln -s " + rig.root() + "/outside absolute; ln -s " + "../".repeat(30)
                        + rig.root() + "/outside/f up";
        sh(rig.source(), links);
        assertThat(Site.named(Site.exits(6, site.sendAll("--copy-links")), "failed"))
                .containsExactlyInAnyOrder("dangling", "loop");
        assertThat(sh(rig.inbox(), "find . -type l; cat file folder/again absolute/f up"))
                .isEqualTo("inside\ninside\nsecret\nsecret");

        sh(Files.createDirectory(rig.inbox().resolve("links")), links);
        Path got = rig.root().resolve("got");
        assertThat(Site.named(Site.exits(6, site.run("get", "-aL", "--json", site.at("links/"), got + "/")), "failed"))
                .containsExactlyInAnyOrder("dangling", "loop", "absolute", "up");
        assertThat(sh(got, "find . ! -type d | sort").lines())
                .containsExactly("./d/again", "./d/f", "./file", "./folder/again", "./folder/f");
        assertThat(site.run("get", "-L", site.at("links/absolute/f"), "-").out())
                .isEmpty();
        assertThat(site.ok("get", "-L", site.at("links/folder/again"), "-").out())
                .isEqualTo("inside\n");
    }
}
