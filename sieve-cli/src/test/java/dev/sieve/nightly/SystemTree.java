package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** A tree with every kind of metadata, which takes root and the programs of the packages acl and attr. */
final class SystemTree {
    private static final String SCRIPT = """
            mkdir -p bin dev home/ann links shared tmp
            head -c 300000 /dev/urandom > bin/su; chown 1:2 bin/su; chmod 4755 bin/su
            setfattr -n security.capability -v 0x0100000200200000000000000000000000000000 bin/su
            ln bin/su bin/su2; ln bin/su home/su3
            mknod dev/null c 1 3; chmod 666 dev/null; mknod dev/disk b 259 70000; chown 0:6 dev/disk
            setfacl -m u:1234:rw dev/disk; ln dev/disk dev/disk2
            mkfifo dev/pipe; chown 1234:1234 dev/pipe; ln dev/pipe dev/pipe2
            echo secret > shadow; chmod 0 shadow; setfattr -n trusted.mark -v 0x00ff shadow
            echo notes > home/ann/notes; setfattr -n user.colour -v blue home/ann/notes; setfattr -n user.empty home/ann/notes
            setfacl -m u:1:rw,u:4000000000:r,g:2:r home/ann/notes; chmod 444 home/ann/notes
            setfattr -n user.sieve.stat -v forged home/ann/notes; setfattr -n user.rsync.%stat -v '104755 0,0 0:0' home/su3
            : > home/ann/empty; chmod 400 home/ann/empty
            chown -R 1234:5678 home/ann; chmod 300 home/ann
            for i in $(seq 12); do ln -s ../shadow links/$i; chown -h $i:7 links/$i; done
            ln -P links/1 links/twin; setfattr -h -n trusted.link -v yes links/2
            echo before > shared/older; chmod 2775 shared; setfacl -d -m g:2:rwx shared; echo after > shared/newer
            chmod 1777 tmp; chmod 555 bin; chown 3:4 .; chmod 751 .; setfattr -n user.top -v yes .; setfacl -m u:9:x .
            find . -exec touch -h -d '2020-02-03 04:05:06.789' {} +
            """;

    private SystemTree() {}

    static void assumeTools() throws Exception {
        assumeTrue(Programs.run("id", "-u").strip().equals("0"), "only root can set owners");
        Programs.run("setfacl", "--version");
        Programs.run("setfattr", "--version");
    }

    static Path make(Path folder) throws Exception {
        assumeTools();
        sh(Files.createDirectories(folder), SCRIPT);
        return folder;
    }

    /** Runs a script in a folder, and returns what it prints. */
    static String sh(Path folder, String script) throws Exception {
        return Programs.run("sh", "-ec", "cd \"$0\"\n" + script, folder).strip();
    }

    /** Asks rsync, which with -XX does not overlook its own records. */
    static void assertSame(Path source, Path copy) throws Exception {
        assertThat(Programs.run("rsync", "-aHAXXnci", "--delete", source + "/", copy + "/"))
                .isEmpty();
    }
}
