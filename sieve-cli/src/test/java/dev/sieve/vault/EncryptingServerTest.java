package dev.sieve.vault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.BackendContract;
import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.cli.Cli;
import dev.sieve.client.SieveClient;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import dev.sieve.vault.EncryptingSite.Kind;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Suite;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What clients see of a server that encrypts, which is the same with either store. */
class EncryptingServerTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(Kind.class)
    void everyCipherEncryptsFilesOfEveryShape(Kind kind) throws Exception {
        EncryptingSite site = new EncryptingSite(rig, kind);
        rig.write("empty", "");
        rig.write("deep/é/exact", Rig.randomBytes(1, 128 * 1024));
        rig.write("marked", "public <$S>secret<$E> public");
        try (RandomAccessFile sparse =
                new RandomAccessFile(rig.write("sparse", "start").toFile(), "rw")) {
            sparse.seek(2 << 20);
            sparse.writeBytes("middle");
            sparse.setLength(5 << 20);
        }
        for (Suite suite : Suite.values()) {
            site.serve(new Encryptor(suite, List.of(site.key.recipient())), server -> server);
            site.exits(0, "send", rig.source() + "/", site.at(suite + "/"), "--marked");

            for (String name : Rig.filesIn(rig.source())) {
                assertThat(site.plain(suite + "/" + name + suite.extension()))
                        .isEqualTo(Files.readAllBytes(rig.source().resolve(name)));
            }
        }
        assertThat(site.names()).hasSize(12);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aFileIsSkippedByItsSizeAndTimeWhoeverItWasEncryptedFor(Kind kind) throws Exception {
        EncryptingSite site = new EncryptingSite(rig, kind).serve(server -> server);
        Path longer = rig.write("longer", "one");
        Path newer = rig.write("newer", "two");
        rig.write("same", "");
        assertThat(site.sendAll("--dry-run")).hasSize(3);
        assertThat(site.names()).isEmpty();
        assertThat(site.sendAll()).hasSize(3);
        assertThat(site.sendAll()).isEmpty();

        FileTime time = Files.getLastModifiedTime(longer);
        Files.setLastModifiedTime(Files.writeString(longer, "one more"), time);
        Files.setLastModifiedTime(newer, FileTime.fromMillis(1_000_000_000_000L));
        assertThat(site.sendAll()).containsExactly("longer", "newer");

        X25519Identity added = X25519Identity.generate();
        site.serve(new Encryptor(Suite.AGE, List.of(site.key.recipient(), added.recipient())), server -> server);
        assertThat(site.sendAll()).isEmpty();
        assertThat(site.sendAll("--checksum")).hasSize(3);
        assertThat(EncryptingSite.open(site.encrypted("longer.age"), added))
                .asString(UTF_8)
                .isEqualTo("one more");

        site.serve(new Encryptor(Suite.AES_256_GCM, List.of(added.recipient())), server -> server);
        assertThat(site.sendAll()).hasSize(3);
        assertThat(site.sendAll()).isEmpty();
        assertThat(site.names()).hasSize(6);
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aSourceIsRemovedOnlyOnceItsOwnBytesAreStored(Kind kind) throws Exception {
        EncryptingSite site = new EncryptingSite(rig, kind).serve(server -> server.onExists(OnExists.KEEP));
        Path file = rig.write("f", "old");
        site.sendAll();
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.writeString(file, "new"), time);

        assertThat(site.sendAll("--remove-source-files")).isEmpty();
        assertThat(file).exists();

        site.serve(server -> server.onExists(OnExists.VERSION)).sendAll("--remove-source-files");
        assertThat(file).doesNotExist();
        assertThat(site.plain("f.age")).asString(UTF_8).isEqualTo("new");
        assertThat(site.plain("f.age.~1~")).asString(UTF_8).isEqualTo("old");
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void namesFollowTheUsualRulesAndListenersHearThoseThatAreStored(Kind kind) throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        List<Path> files = new CopyOnWriteArrayList<>();
        EncryptingSite site = new EncryptingSite(rig, kind)
                .serve(server -> server.perClient(true).listener(new ServerListener() {
                    @Override
                    public void onReceived(Client client, FileResult result, Path stored) {
                        heard.add(result.path());
                        if (stored != null) files.add(stored);
                    }
                }));
        Path file = rig.write("f", "text");

        site.exits(0, "send", file, site.at("in/renamed"));
        site.exits(0, "send", file, site.at("in"));
        Cli.run(Map.of(), "piped".getBytes(UTF_8), "send", "-", site.at("pipe"), "--keys", rig.keystore("client"));

        assertThat(heard).containsExactly("client/in/renamed.age", "client/in/f.age", "client/pipe.age");
        assertThat(site.names()).containsExactlyInAnyOrderElementsOf(heard);
        assertThat(files)
                .isEqualTo(
                        kind == Kind.FOLDER
                                ? heard.stream().map(rig.inbox()::resolve).toList()
                                : List.of());
        assertThat(site.plain("client/pipe.age")).asString(UTF_8).isEqualTo("piped");
        site.exits(4, "send", file, site.at("../other/f"));
        assertThat(site.exits(7, "send", file, site.at("x".repeat(253))).err()).contains("too long");

        BackendContract.store(site.store, OnExists.REPLACE, "client2/f.age", Files.readAllBytes(file));
        assertThat(listed(site, "", "-r")).containsExactly("in", "in/f.age", "in/renamed.age", "pipe.age");
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void getAndLsGiveTheCiphertextBack(Kind kind) throws Exception {
        EncryptingSite site = new EncryptingSite(rig, kind).serve(server -> server);
        for (String name : List.of("a/b/c", "a/b-", "a/skip/d", "a/skip/c", "a0")) rig.write(name, name);
        for (int i = 0; i < 300; i++) rig.write("many/" + i, "");
        rig.write("z", Rig.randomBytes(2, 3 << 20));
        site.sendAll();
        rig.write("many/150 and a half", "");
        assertThat(site.sendAll()).containsExactly("many/150 and a half");
        Path back = rig.root().resolve("back");

        assertThat(listed(site, "")).containsExactly("a", "a0.age", "many", "z.age");
        assertThat(listed(site, "a")).containsExactly("b", "b-.age", "skip");
        assertThat(listed(site, "many")).hasSize(301);
        site.exits(0, "get", site.at("a"), site.at("z.age"), back + "/", "--exclude", "skip/");

        assertThat(Rig.filesIn(back)).containsExactly("a/b-.age", "a/b/c.age", "z.age");
        assertThat(back.resolve("z.age")).hasBinaryContent(site.encrypted("z.age"));
        assertThat(Files.getLastModifiedTime(back.resolve("z.age")))
                .isEqualTo(Files.getLastModifiedTime(rig.source().resolve("z")));
        assertThat(site.exits(0, "get", site.at("a0.age"), "-").rawOut()).isEqualTo(site.encrypted("a0.age"));
        assertThat(site.exits(6, "get", site.at("a0"), back + "/").err()).contains("no such file");
        assertThat(site.exits(6, "get", site.at("a/b/"), site.at("a/skip/"), back + "/")
                        .err())
                .contains("c.age", "has the same name");
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void whatAStoreCannotKeepIsPassedOverWithANoteAndStaysAtTheSource(Kind kind) throws Exception {
        EncryptingSite site = new EncryptingSite(rig, kind).serve(server -> server);
        rig.write("full/f", "text");
        Files.createDirectory(rig.source().resolve("empty"));
        Files.createSymbolicLink(rig.source().resolve("link"), Path.of("full"));
        Path rival = Files.createSymbolicLink(rig.source().resolve("full/f.age"), Path.of("f"));

        String notes = site.exits(0, "send", rig.source() + "/", site.at(""), "--remove-source-files")
                .err();

        assertThat(site.plain("full/f.age")).asString(UTF_8).isEqualTo("text");
        assertThat(rival).isSymbolicLink();
        assertThat(notes).contains("full/f.age: skipped").doesNotContain("full: ");
        if (kind == Kind.FOLDER) {
            assertThat(rig.inbox().resolve("link")).isSymbolicLink();
            assertThat(rig.inbox().resolve("empty")).isEmptyDirectory();
        } else {
            assertThat(notes).contains("link: skipped: this kind of store keeps no links", "empty: skipped");
        }
    }

    @Test
    void aHugeHoleIsRefusedAtOnce() throws Exception {
        EncryptingSite site = new EncryptingSite(rig, Kind.FOLDER).serve(server -> server);
        try (RandomAccessFile sparse =
                new RandomAccessFile(rig.write("disk", "").toFile(), "rw")) {
            sparse.setLength(257L << 30);
        }

        assertThat(site.exits(7, "send", rig.source().resolve("disk"), site.at(""))
                        .err())
                .contains("holes are over 256 GiB");
        assertThat(site.names()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void aSourceThatChangesMidwayArrivesAsItsNewSelf(Kind kind) throws Exception {
        EncryptingSite site = new EncryptingSite(rig, kind).serve(server -> server);
        Path file = rig.write("f", Rig.randomBytes(3, 6 << 20));
        byte[] changed = "changed ".repeat(1000).getBytes(ISO_8859_1);
        SieveClient client = rig.client(
                site.port,
                builder -> builder.listener(EncryptingSite.after(5 << 20, () -> Files.write(file, changed))));

        assertThat(client.send(file, "").failed()).isZero();

        assertThat(site.plain("f.age")).isEqualTo(changed);
    }

    private static List<String> listed(EncryptingSite site, String path, String... flags) {
        Object[] arguments =
                Stream.concat(Stream.of("ls", site.at(path)), Stream.of(flags)).toArray();
        return site.exits(0, arguments)
                .out()
                .lines()
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .sorted()
                .toList();
    }
}
