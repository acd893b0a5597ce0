package dev.sieve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.MirrorRules;
import dev.sieve.internal.protocol.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
    private Path top;
    private Account account;

    @BeforeEach
    void lay(@TempDir Path folder) throws Exception {
        top = folder.toRealPath();
        Path home = Files.createDirectory(top.resolve("home"));
        Files.createSymbolicLink(home.resolve("drive"), Files.createDirectories(top.resolve("mnt/disk")));
        Files.createSymbolicLink(home.resolve("dangling"), Path.of("nowhere"));
        account = new Account(home);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            '',             home,     ''
            ../home,        home,     ''
            ./a//b/.,       home,     a/b/
            a/é,            home,     a/é
            dangling,       home,     dangling
            drive,          mnt,      disk/
            drive/new/file, mnt/disk, new/file
            drive/../x,     mnt,      x
            """)
    void aDestinationIsFollowedAsTheSystemWould(String path, String root, String name) throws Exception {
        Account.Placed placed = account.place(new Request.Put(path, true, false));

        assertThat(placed.root()).isEqualTo(top.resolve(root));
        assertThat(((Request.Put) placed.request()).path()).isEqualTo(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "//", ".", "..", "drive/.", "drive/..", "../home", "../home/"})
    void theHomeAndWhatHasNoNameOfItsOwnAreNotRemoved(String path) {
        Request.Put removal =
                new Request.Put(path, false, false, MirrorRules.removing(MirrorRules.Deletion.TREE, List.of()));

        assertThatThrownBy(() -> account.place(removal)).hasMessageContaining("cannot be removed");
    }

    @Test
    void aPathThatLeadsNowhereIsRefused() {
        for (String path : List.of("missing/../x", "a\0b")) {
            assertThatThrownBy(() -> account.place(new Request.Put(path, true, false)))
                    .isInstanceOf(SieveException.class)
                    .hasMessageStartingWith("cannot follow the path");
        }
    }
}
