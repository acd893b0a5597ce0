package dev.sieve;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The command line of a JVM that has the product's classes. Tests start hundreds, so as in a release it runs from jars,
 * with a class archive and with the native libraries unpacked. All of that is made once for each build.
 */
public final class ChildJvm {
    private static List<String> command;

    private ChildJvm() {}

    /** Returns the words up to the main class. More options may follow them. */
    public static synchronized List<String> command() throws IOException {
        if (command == null) command = prepare();
        return command;
    }

    /** Returns the same words for a shell script. */
    public static String quoted() throws IOException {
        return command().stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
    }

    private static List<String> prepare() throws IOException {
        List<Path> entries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.endsWith(".jar") || Files.isDirectory(Path.of(entry, "dev")))
                .map(Path::of)
                .toList();
        Path folder = Files.createDirectories(Path.of("target", "child-jvm").toAbsolutePath());
        Path archive = folder.resolve("classes.jsa");
        List<String> jars = new ArrayList<>();
        for (Path entry : entries)
            jars.add((Files.isDirectory(entry) ? folder.resolve(jars.size() + ".jar") : entry).toString());
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xlog:disable",
                "--enable-native-access=ALL-UNNAMED",
                "-Dslf4j.internal.verbosity=ERROR",
                "-Djava.library.path=" + folder,
                "-Djna.boot.library.path=" + folder,
                "-cp",
                String.join(File.pathSeparator, jars)));
        // The test JVMs of one build share the folder.
        try (FileChannel file = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
                FileLock unused = file.lock()) {
            Path made = folder.resolve("made-for-" + versionOf(entries));
            if (!Files.exists(made)) {
                Files.deleteIfExists(archive);
                for (int i = 0; i < entries.size(); i++) {
                    if (Files.isDirectory(entries.get(i))) pack(entries.get(i), jars.get(i));
                }
                rehearse(words, archive);
                Files.createFile(made);
            }
        }
        words.add("-XX:SharedArchiveFile=" + archive);
        return List.copyOf(words);
    }

    private static String versionOf(List<Path> entries) throws IOException {
        long newest = 0;
        for (Path entry : entries) {
            try (Stream<Path> files = Files.walk(entry)) {
                newest = Math.max(
                        newest,
                        files.mapToLong(file -> file.toFile().lastModified())
                                .max()
                                .orElse(0));
            }
        }
        return Runtime.version() + "-" + newest;
    }

    private static void pack(Path classes, String jar) throws IOException {
        ToolProvider archiver = ToolProvider.findFirst("jar").orElseThrow();
        if (archiver.run(System.out, System.err, "c0Mf", jar, "-C", classes.toString(), "dev") != 0)
            throw new IOException("cannot pack " + classes);
    }

    private static void rehearse(List<String> java, Path archive) throws IOException {
        List<String> words = new ArrayList<>(java);
        words.addAll(List.of(
                "-XX:ArchiveClassesAtExit=" + archive,
                "dev.sieve.cli.Prepare",
                archive.getParent().toString()));
        Path log = archive.resolveSibling("prepare.log");
        Process process = new ProcessBuilder(words)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (process.onExit().join().exitValue() != 0) throw new IOException("cannot prepare: " + Files.readString(log));
    }
}
