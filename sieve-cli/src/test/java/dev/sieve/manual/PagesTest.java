package dev.sieve.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the manual's links, and the files and code that it quotes. */
class PagesTest {
    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> checked = new ArrayList<>();
        List<String> broken = new ArrayList<>();
        for (Page page : Page.all()) {
            for (String link : page.links()) {
                if (link.startsWith("https://")) continue;
                checked.add(link);
                if (!resolves(page, link)) broken.add(page + ": " + link);
            }
        }
        assertThat(checked).contains("docs/security.md", "server.md#turns", "#ciphers");
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(Page.named("README.md").links())
                .containsAll(Page.all().stream()
                        .map(Page::toString)
                        .filter(name -> !name.equals("README.md"))
                        .toList());
    }

    /** ExamplesTest compiles and runs those programs. */
    @Test
    void javaCodeIsQuotedFromTheExamples() throws IOException {
        Page page = Page.named("docs/java.md");
        List<String> programs = new ArrayList<>();
        for (String link : page.links()) {
            if (link.endsWith(".java"))
                programs.add(squeeze(Files.readString(page.file().resolveSibling(link))));
        }
        assertThat(page.fenced("java"))
                .isNotEmpty()
                .allMatch(quote -> programs.stream().anyMatch(program -> program.contains(squeeze(quote))));
    }

    @Test
    void everyPolicyLoads(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("code-names.txt"), "Bluefinch\n");
        assertThat(Page.named("docs/marking.md").fenced("yaml")).isNotEmpty().allSatisfy(text -> {
            Policy policy = Policy.load(Files.writeString(folder.resolve("policy.yaml"), text));
            assertThat(policy.marking().allowsClear()).isTrue();
        });
    }

    private static boolean resolves(Page page, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || Page.named(target.toString()).anchors().contains(parts[1]));
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }
}
