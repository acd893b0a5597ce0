package dev.sieve.nightly;

import static dev.sieve.nightly.SystemTree.assertSame;
import static dev.sieve.nightly.SystemTree.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Owners, special bits, devices, ACLs, attributes and hard links, with real rsync as the judge. */
class MetadataTest {
    /** A change of each kind, and none of content. */
    private static final String CHANGES = """
            chown 77:78 bin/su; chmod 2711 bin/su; chown -h 99 links/3 links/12; chgrp 9 dev/pipe dev/null
            setfattr -x user.colour home/ann/notes; setfattr -n user.new -v 1 home/ann/notes; setfacl -b shared/newer
            setfacl -k shared; setfacl -m g:5:r shadow; chmod 777 tmp; ln shared/older shared/oldest
            """;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void anUnprivilegedServerHoldsAFullBackup() throws Exception {
        Path source = SystemTree.make(rig.source());
        sh(Files.createDirectories(rig.inbox()), "chown 65534:65534 .");
        // It may read anything only so that it can load its classes.
        List<String> nobody = Programs.prefix(
                "setpriv",
                "--reuid=65534",
                "--regid=65534",
                "--clear-groups",
                "--inh-caps=+dac_read_search",
                "--ambient-caps=+dac_read_search",
                "env",
                "HOME=/tmp");
        Site site = new Site(
                rig, Site.serve(nobody, rig, "--allow-get", "--allow-delete").port());
        site.ok("send", "-aHAX", source + "/", site.at("a/"));
        assertThat(sh(rig.inbox(), "find . ! -user 65534 -o -perm /7000 -o -type b -o -type c -o ! -perm -400"))
                .isEmpty();
        Path restored = rig.root().resolve("restored");
        site.ok("get", "-aHAX", site.at("a/"), restored + "/");
        assertSame(source, restored);

        sh(source, CHANGES);
        assertThat(Site.total(site.run("send", "-aHAX", "--json", source + "/", site.at("a/")), "bytes"))
                .isZero();
        assertThat(Site.total(site.run("get", "-aHAX", "--json", site.at("a/"), restored + "/"), "bytes"))
                .isZero();
        assertSame(source, restored);

        sh(
                source,
                "rm -r links dev/null dev/pipe tmp shadow; mkdir dev/null; echo x > dev/pipe; mkfifo tmp; mknod shadow c 1 5");
        site.ok("send", "-aHAX", "--delete", source + "/", site.at("a/"));
        site.ok("get", "-aHAX", "--delete", site.at("a/"), restored + "/");
        assertSame(source, restored);
    }

    @Test
    void aRootServerAppliesNothingThatGivesPower() throws Exception {
        Path source = SystemTree.make(rig.source());
        Site site = Site.open(rig);
        String servedFolder = sh(rig.inbox(), "stat -c '%a %u' .; getfacl -c .");
        site.ok("send", "-aHAX", source + "/", site.at(""));
        assertThat(sh(rig.inbox(), "stat -c '%a %u' .; getfacl -c .")).isEqualTo(servedFolder);
        assertThat(sh(rig.inbox(), "find . ! -user 0 -o ! -group 0 -o -perm /7000 -o -type b -o -type c"))
                .isEmpty();
        assertThat(sh(rig.inbox(), "getfattr -R -h -d -m - -e text . | tr -cd '[:print:]\\n'")
                        .lines())
                .contains("user.colour=\"blue\"")
                .noneMatch(
                        line -> line.matches("(security|system|trusted|user\\.rsync)\\..*|user.sieve.stat=\"forged\""));

        Path restored = Files.createDirectory(rig.root().resolve("restored"));
        site.ok("get", "-aHAX", site.at(""), restored);
        assertSame(source, restored);
        assertThat(site.ok("send", "-aHAXi", "-q", source + "/", site.at("")).out())
                .isEmpty();

        Path plain = rig.root().resolve("plain");
        site.ok("get", site.at(""), plain + "/");
        assertThat(sh(plain, "find . ! -user 0 -o -perm /7000 -o -path './dev/*'; getfattr -R -h -m - ."))
                .isEmpty();
    }

    @Test
    void withAllowOwnersTheServerIsAMirrorAndItemizesAsRsyncDoes() throws Exception {
        Path source = SystemTree.make(rig.source());
        sh(source, "setfattr -x user.sieve.stat home/ann/notes; setfattr -x user.rsync.%stat bin/su");
        Site site = Site.open(rig, server -> server.allowOwners(true));
        Path stored = rig.inbox().resolve("a");
        site.ok("send", "-aHAX", source + "/", site.at("a/"));
        assertSame(source, stored);

        sh(source, CHANGES);
        List<String> expected = Programs.run("rsync", "-aHAXni", source + "/", stored + "/")
                .lines()
                .filter(line -> line.matches(".* (shadow|tmp/|links/3|dev/null|home/ann/notes|shared/newer)( -> .*)?"))
                .map(line -> line.replaceAll(" -> .*", ""))
                .toList();
        Finished itemized = site.ok("send", "-aHAXi", source + "/", site.at("a/"));
        assertThat(expected).hasSize(6);
        assertThat(itemized.out().lines()).containsAll(expected);
        assertSame(source, stored);
    }

    @Test
    void ownersAndAclsGoByNameUnlessTheIdsAreNumeric() throws Exception {
        SystemTree.assumeTools();
        sh(rig.source(), "echo x > f; chown 1:1 f; setfacl -m u:1:r,g:1:r f");
        sh(rig.root(), "for f in passwd group; do sed 's/:x:1:/:x:4321:/' /etc/$f > $f; done");
        String script = "mount --bind \"$0/passwd\" /etc/passwd && mount --bind \"$0/group\" /etc/group && exec \"$@\"";
        List<String> otherMachine =
                Programs.prefix("unshare", "-m", "sh", "-c", script, rig.root().toString());
        Site site = new Site(
                rig,
                Site.serve(otherMachine, rig, "--allow-owners", "--allow-get").port());
        site.ok("send", "-aA", rig.source() + "/", site.at("named/"));
        site.ok("send", "-aA", "--numeric-ids", rig.source() + "/", site.at("numeric/"));
        assertThat(sh(rig.inbox(), "getfacl -n named/f"))
                .contains("owner: 4321", "group: 4321", "user:4321:r", "group:4321:r");
        assertThat(sh(rig.inbox(), "getfacl -n numeric/f"))
                .doesNotContain("4321")
                .contains("owner: 1\n", "user:1:r");
        site.ok("get", "-aA", site.at("named/"), rig.root() + "/back/");
        assertSame(rig.source(), rig.root().resolve("back"));
    }

    @Test
    void aServerGivesBackNeitherItsOwnUsersNorItsOwnAcls() throws Exception {
        SystemTree.assumeTools();
        sh(rig.source(), "echo x > named; setfacl -m u:1:rw named; echo y > plain; mkdir d");
        // There, user 1 has the name that user 2 has here.
        sh(rig.root(), "echo \"$(id -nu 2):x:1:1::/:\" > passwd; setfacl -m u:7:rx -m d:u:7:rx inbox");
        List<String> otherMachine = Programs.prefix(
                "unshare", "-m", "sh", "-c", "mount --bind \"$0\" /etc/passwd && exec \"$@\"", rig.root() + "/passwd");
        Site site = new Site(rig, Site.serve(otherMachine, rig, "--allow-get").port());

        site.ok("send", "-aA", rig.source() + "/", site.at(""));
        site.ok("get", "-aA", site.at(""), rig.root() + "/back/");

        assertSame(rig.source(), rig.root().resolve("back"));
    }

    @Test
    void aServerThatSetsNoCapabilityStillServesThoseOfItsFiles() throws Exception {
        SystemTree.assumeTools();
        String capability = "setfattr -n security.capability -v 0x0100000200200000000000000000000000000000";
        sh(rig.inbox(), "echo x > ping; " + capability + " ping; setfattr -n trusted.mark -v 1 ping");
        Site site = Site.open(rig);
        Path copy = rig.root().resolve("copy");
        site.ok("get", "-aX", site.at(""), copy + "/");
        assertSame(rig.inbox(), copy);

        sh(copy, "setfattr -x security.capability ping");
        site.ok("send", "-aX", copy + "/", site.at(""));
        site.ok("get", "-aX", site.at(""), rig.root() + "/back/");
        assertSame(copy, rig.root().resolve("back"));
    }

    @Test
    void aFileSystemWithoutAttributesRefusesWhatIsRequiredAndStillTakesArchiveMode() throws Exception {
        SystemTree.assumeTools();
        Path stored = Files.createDirectories(rig.inbox());
        sh(rig.source(), "echo x > f; chown 5 f; mkfifo pipe");
        List<String> bare = Programs.prefix(
                "unshare", "-m", "sh", "-c", "mount -t ramfs ramfs \"$0\" && exec \"$@\"", stored.toString());
        Site site = new Site(rig, Site.serve(bare, rig, "--allow-get").port());
        for (String flag : List.of("-o", "-g", "-D", "-A", "-X")) {
            assertThat(Site.exits(4, site.sendAll(flag)).err()).contains("its file system has no", "leave out " + flag);
        }
        assertThat(site.ok("ls", site.at("")).out()).isEmpty();
        Finished archived = Site.exits(0, site.sendAll("-a"));
        assertThat(Site.named(archived, "sent")).containsExactly("f");
        assertThat(Site.named(archived, "skipped")).containsExactly("pipe");
    }

    @Test
    void aServerHoldsLinksThatPointOutsideButNobodyThereCanFollowThem() throws Exception {
        SystemTree.assumeTools();
        sh(rig.root(), "echo private > outside");
        sh(rig.source(), "ln -s '" + rig.root() + "/outside' absolute; ln -s ../../outside climbing; ln absolute twin");
        Site site = Site.open(rig);

        site.ok("send", "-aH", "--strict", rig.source() + "/", site.at("a/"));

        assertThat(sh(rig.inbox(), "find a -type l").lines()).hasSize(3);
        assertThat(sh(rig.inbox(), "for f in a/*; do if test -e $f; then echo $f; fi; done"))
                .isEmpty();
        assertThat(site.ok("send", "-aHi", "-q", rig.source() + "/", site.at("a/"))
                        .out())
                .isEmpty();
        site.ok("send", "-aH", "--link-dest=../a", rig.source() + "/", site.at("b/"));
        assertThat(sh(rig.inbox(), "stat -c %h b/climbing").strip()).isEqualTo("2");
        site.ok("get", "-aH", site.at("b/"), rig.root() + "/restored/");
        assertSame(rig.source(), rig.root().resolve("restored"));
        assertThat(site.ok("get", site.at("b/"), rig.root() + "/plain/").err()).contains("--unsafe-links");
        assertThat(rig.root().resolve("plain")).isEmptyDirectory();

        sh(rig.source(), "mkdir -p d/d; ln -s ../../outside d/d/inside; ln d/d/inside last");
        site.ok("send", "-aH", rig.source() + "/", site.at("c/"));
        assertThat(Files.readSymbolicLink(rig.inbox().resolve("c/d/d/inside"))).hasToString("../../outside");
        assertThat(rig.inbox().resolve("c/last")).isSymbolicLink();
        assertThat(Files.exists(rig.inbox().resolve("c/last"))).isFalse();
    }
}
