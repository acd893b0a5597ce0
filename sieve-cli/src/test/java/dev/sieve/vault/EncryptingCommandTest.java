package dev.sieve.vault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.cli.Cli;
import dev.sieve.client.SieveClient;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sieve serve --encrypt-to} as a command. */
class EncryptingCommandTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aKilledServerLeavesNoPlaintextAndTheFileStartsAgainUnderAFreshKey() throws Exception {
        EncryptingSite site = new EncryptingSite(rig, EncryptingSite.Kind.FOLDER);
        X25519Identity second = X25519Identity.generate();
        Path listed = Files.writeString(rig.root().resolve("recipients"), "# ops\r\n" + second.recipient() + "\r\n");
        Path temp = Files.createDirectory(rig.root().resolve("temp"));
        SieveProcess server = SieveProcess.under(
                List.of("env", "JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=" + temp),
                rig,
                "serve",
                site.location,
                "--keys",
                rig.keystore("server"),
                "--listen",
                "127.0.0.1:0",
                "--encrypt-to",
                site.key.recipient(),
                "--encrypt-to",
                listed,
                "--cipher",
                "aes-256-gcm");
        Path file = rig.write("f", "a patient's record ".repeat(800_000));
        site.port = server.port();
        site.exits(0, "send", file, site.at("whole"));
        SieveClient client = rig.client(
                site.port,
                builder -> builder.listener(EncryptingSite.after(11 << 20, () -> {
                    Rig.await(
                            "a part is written",
                            () -> unfinished().stream()
                                    .anyMatch(part -> part.toFile().length() > 1 << 20));
                    server.close();
                })));

        assertThatThrownBy(() -> client.send(file, "")).isInstanceOf(SieveException.class);

        assertThat(site.names()).containsExactly("whole.sieve");
        assertThat(EncryptingSite.open(site.encrypted("whole.sieve"), second)).isEqualTo(Files.readAllBytes(file));
        for (Path folder : List.of(rig.inbox(), temp)) {
            for (String name : Rig.filesIn(folder)) {
                assertThat(Files.readString(folder.resolve(name), ISO_8859_1).contains("patient's record"))
                        .as(name)
                        .isFalse();
            }
        }
        byte[] broken = Files.readAllBytes(unfinished().get(0));
        site.serve(new Encryptor(Suite.AES_256_GCM, List.of(site.key.recipient(), second.recipient())), same -> same);
        assertThat(rig.client(site.port, same -> same).send(file, "").bytes()).isEqualTo(Files.size(file));
        assertThat(site.plain("f.sieve")).isEqualTo(Files.readAllBytes(file));
        // The same text at the same place would be the same bytes under the same key.
        assertThat(Arrays.copyOfRange(site.encrypted("f.sieve"), 1000, 1032))
                .isNotEqualTo(Arrays.copyOfRange(broken, 1000, 1032));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mongodb://127.0.0.1:1/db                                         | add --encrypt-to
            FOLDER --cipher aes-256-gcm                                      | --cipher alone
            FOLDER --encrypt-to age1nonsense                                 | neither a recipient nor a file
            FOLDER --encrypt-to=                                             | neither a recipient nor a file
            mongodb://127.0.0.1:1/db SEAL --on-receive true                  | needs a path
            mongodb://me:hunter2@127.0.0.1:1/db SEAL                         | take it out
            mongodb://me:hunter2/@?@127.0.0.1:1/db SEAL                      | take it out
            mongodb://127.0.0.1:1/db?tls=true&proxyPassword=hunter2 SEAL     | take it out
            mongo://me:hunter2@127.0.0.1:1/db SEAL                           | a folder or a mongodb://
            mongodb:/me:hunter2@127.0.0.1:1/db                               | a folder or a mongodb://
            mongodb://me@127.0.0.1:1/db SEAL                                 | needs a password
            mongodb://127.0.0.1:1/db?tsl=true SEAL                           | the option tsl
            mongodb://127.0.0.1:1/db?tls=on SEAL                             | neither true nor false
            mongodb://127.0.0.1:1/db?replicaSet=a?tls=true SEAL              | second question mark
            mongodb://127.0.0.1:1/db?tlsCAFile=FOLDER SEAL                   | no such file
            mongodb://me@localhost/db?appName=a@b SEAL                       | write it as %40
            mongodb://127.0.0.1:port/db SEAL                                 | URI is not valid
            """)
    void aMistakeIsNamedAndMakesNothingAndShowsNoPassword(String line, String advice) {
        Path folder = rig.root().resolve("never");
        String words = line.replace("FOLDER", folder.toString())
                .replace("SEAL", "--encrypt-to " + X25519Identity.generate().recipient());
        List<Object> arguments =
                new ArrayList<>(List.of("serve", "--keys", rig.keystore("server"), "--listen", "127.0.0.1:0"));
        arguments.addAll(List.of(words.split(" ", -1)));

        Finished refused = Cli.run(rig, arguments.toArray());

        assertThat(refused.exitCode()).as("%s", refused).isEqualTo(2);
        assertThat(refused.err()).contains(advice).doesNotContain("hunter2");
        assertThat(folder).doesNotExist();
    }

    private List<Path> unfinished() throws Exception {
        return Rig.filesIn(rig.inbox()).stream()
                .filter(name -> name.startsWith(".sieve-"))
                .map(rig.inbox()::resolve)
                .toList();
    }
}
