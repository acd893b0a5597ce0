package dev.sieve.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sieve.nightly.Programs;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** A program that was written for the release still builds and runs. japicmp compares the signatures. */
class ReleasedApiTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theReleasesExampleCompilesAndRuns() throws Exception {
        Path examples = Build.releaseFolder().resolve("examples");
        Path document = examples.resolve("discharge-summary.txt");

        String printed = Programs.run(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                examples.resolve("Send.java"),
                rig.keystore("client"),
                rig.serve(),
                document);

        assertThat(printed).containsPattern("[1-9]\\d+ bytes encrypted, [1-9]\\d+ clear");
        assertThat(rig.inbox().resolve("letters/discharge-summary.txt")).hasSameBinaryContentAs(document);
    }

    /** A public type may move, but only to a module that its old artifact brings along. */
    @ParameterizedTest
    @ValueSource(strings = {"sieve-core", "sieve-policy", "sieve-client", "sieve-server", "sim"})
    void anArtifactStillBringsItsPublicTypes(String module) throws Exception {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        List<String> released = new ClassFileImporter()
                        .withImportOption(file -> !file.contains("/internal/"))
                        .importPath(Build.releaseFolder().resolve(module + "/target/classes"))
                        .stream()
                        .filter(type ->
                                type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(type -> !type.isAnnotatedWith("dev.sieve.internal.Internal"))
                        .map(type -> "src/main/java/" + type.getName().replace('.', '/') + ".java")
                        .toList();
        List<Path> brought = withDependencies(module);

        assertThat(released)
                .isNotEmpty()
                .allMatch(source -> brought.stream().anyMatch(folder -> Files.exists(folder.resolve(source))));
    }

    private static List<Path> withDependencies(String module) throws Exception {
        List<Path> folders = new ArrayList<>(List.of(Path.of("..", module)));
        String query =
                "/*/*[local-name()='dependencies']/*[*='dev.sieve' and not(*='test' or *='runtime' or *='provided'"
                        + " or *[local-name()='optional'])]/*[local-name()='artifactId']";
        NodeList names = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(query, new InputSource("../" + module + "/pom.xml"), XPathConstants.NODESET);
        for (int i = 0; i < names.getLength(); i++)
            folders.addAll(withDependencies(names.item(i).getTextContent()));
        return folders;
    }
}
