package dev.sieve.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.nightly.Programs;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The archive, unpacked outside the checkout and run by an ordinary user, through a link, from a path with spaces. */
class ReleaseIT {
    private static final String NAME = "sieve-" + System.getProperty("sieve.version");
    private static final String NOBODY = "65534";

    @TempDir
    static Path root;

    private static Path release;
    private static Path link;
    private static Path home;
    private static boolean isRoot;

    @BeforeAll
    static void install() throws Exception {
        Path folder = Files.createDirectory(root.resolve("my tools"));
        Programs.run("tar", "-xzf", "target/" + NAME + ".tar.gz", "-C", folder);
        release = folder.resolve(NAME);
        link = Files.createSymbolicLink(root.resolve("sieve"), root.relativize(release.resolve("bin/sieve")));
        home = Files.createDirectory(root.resolve("a home"));
        isRoot = Programs.run("id", "-u").strip().equals("0");
        if (isRoot) {
            Programs.run("setpriv", "--version");
            Programs.run("chmod", "755", root, folder);
            Programs.run("chown", NOBODY, home);
        }
    }

    /** This JDK, and each later one that the system has. */
    static Set<Path> jdks() throws IOException {
        Set<Path> homes = new java.util.TreeSet<>(
                Set.of(Path.of(System.getProperty("java.home")).toRealPath()));
        if (!Files.isDirectory(Path.of("/usr/lib/jvm"))) return homes;
        try (DirectoryStream<Path> installed = Files.newDirectoryStream(Path.of("/usr/lib/jvm"))) {
            for (Path each : installed) {
                if (!Files.exists(each.resolve("release"))) continue;
                Matcher version =
                        Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(Files.readString(each.resolve("release")));
                if (version.find()
                        && Integer.parseInt(version.group(1))
                                > Runtime.version().feature()) {
                    homes.add(each.toRealPath());
                }
            }
        }
        return homes;
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void itRunsWithoutAWarningAndPreparesQuickStarts(Path jdk) throws Exception {
        Finished demo = sieve(Map.of("JAVA_HOME", jdk.toString()), "demo");
        assertThat(demo.err()).isEmpty();
        assertThat(demo.exitCode()).isZero();
        assertThat(demo.out()).contains("tap");

        // The demo has only set the preparation off.
        assertThat(sieve(Map.of("JAVA_HOME", jdk.toString()), "--prepare")).hasToString("exit 0\n");

        // Only our archive has this class. JDK 17 reads none of Sieve's own from it, given a space in the path.
        Finished again = sieve(
                Map.of("JAVA_HOME", jdk.toString(), "JAVA_OPTS", "-Xshare:on -Xlog:class+load"),
                "vault",
                "keygen",
                "-o",
                jdk.getFileName() + " key");
        assertThat(again.err()).isEmpty();
        assertThat(again.out()).contains("sun.security.provider.NativePRNG source: shared objects file", "\nage1");
    }

    @Test
    void theFirstCommandDoesNotWaitForThePreparation() throws Exception {
        // This Java prepares until it is told to stop, and runs every other command at once.
        Path jdk = root.resolve("slow java");
        Path java = Files.createDirectories(jdk.resolve("bin")).resolve("java");
        Files.writeString(java, """
                #!/bin/sh
                case "$*" in
                  *cli.Prepare*) echo >>"$HOME/preparing"
                    for try in $(seq 600); do [ -e "$HOME/enough" ] || sleep 0.1; done; exit 1 ;;
                  *cli.Main*) echo ran ;;
                esac
                """);
        Programs.run("chmod", "-R", "755", jdk);
        Map<String, String> slow = Map.of("JAVA_HOME", jdk.toString());

        try {
            assertThat(sieve(slow, "--version").out()).isEqualTo("ran\n");
            Rig.await("it prepares", () -> Files.exists(home.resolve("preparing")));
            assertThat(sieve(slow, "--version").out()).isEqualTo("ran\n");
            assertThat(Programs.run("find", home, "-name", "runtime-*.pid")).hasLineCount(1);
        } finally {
            Files.createFile(home.resolve("enough"));
        }

        assertThat(sieve(slow, "--prepare").err()).startsWith("sieve: no class archive was made");
        assertThat(Files.readString(home.resolve("preparing")))
                .as("it prepared once")
                .isEqualTo("\n");
    }

    @Test
    void itRunsWhereNothingCanBeCached() throws Exception {
        Finished version = sieve(Map.of("HOME", "/nonexistent"), "--version");

        assertThat(version.err()).isEmpty();
        assertThat(version.out()).startsWith(NAME.replace('-', ' '));
    }

    @Test
    void aMissingJavaIsNamed() throws Exception {
        Finished finished = sieve(Map.of("JAVA_HOME", "/nonexistent"), "--version");

        assertThat(finished.exitCode()).isEqualTo(1);
        assertThat(finished.err()).startsWith("sieve: no Java found in JAVA_HOME, /nonexistent; install");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        String script = "source \"$0\"; COMP_WORDS=(sieve vault decrypt --ra); COMP_CWORD=3;"
                + " COMP_LINE=${COMP_WORDS[*]}; _complete_sieve; echo \"${COMPREPLY[@]}\"";

        assertThat(Programs.run("bash", "-c", script, release.resolve("share/bash-completion/completions/sieve")))
                .isEqualTo("--range\n");
    }

    @Test
    void manShowsAPageWithoutAWarning() throws Exception {
        String page = Programs.run("man", "--warnings", "-M", release.resolve("share/man"), "sieve-send");

        assertThat(page).startsWith("SIEVE-SEND(1)").contains("--plain-channels", "EXAMPLES");
    }

    @Test
    void theJavadocCoversEachPublicPackageAndNoOther() throws IOException {
        try (ZipFile jar = new ZipFile(release.resolve("lib/sieve.jar").toFile())) {
            List<String> packages = jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches("dev/sieve/(?!cli/).*\\.class") && !name.contains("/internal/"))
                    .map(name -> name.substring(0, name.lastIndexOf('/')).replace('/', '.'))
                    .distinct()
                    .toList();

            assertThat(Files.readAllLines(release.resolve("share/javadoc/element-list")))
                    .containsExactlyInAnyOrderElementsOf(packages);
        }
        assertThat(release.resolve("share/javadoc/dev/sieve/client/SieveClient.html"))
                .isNotEmptyFile();
    }

    @Test
    void theZipHoldsTheSameFiles() throws IOException {
        try (ZipFile zip = new ZipFile("target/" + NAME + ".zip");
                Stream<Path> files = Files.walk(release)) {
            assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .contains(
                            NAME + "/bin/sieve.cmd",
                            NAME + "/docs/vault.md",
                            NAME + "/LICENSE",
                            NAME + "/examples/wireshark/sieve.lua")
                    .containsExactlyInAnyOrderElementsOf(files.filter(Files::isRegularFile)
                            .map(file -> NAME + "/" + release.relativize(file))
                            .toList());
        }
    }

    private static Finished sieve(Map<String, String> environment, String... arguments) throws Exception {
        List<String> command = new ArrayList<>();
        if (isRoot) command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
        command.add(link.toString());
        command.addAll(List.of(arguments));
        Path err = Files.createTempFile(root, "err", null);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(home.toFile()).redirectError(err.toFile());
        // As bare as under cron.
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(Map.of("HOME", home.toString(), "JAVA_HOME", System.getProperty("java.home")));
        builder.environment().putAll(environment);
        Process process = builder.start();
        byte[] out = process.getInputStream().readAllBytes();
        return new Finished(process.waitFor(), out, Files.readString(err));
    }
}
