package dev.sieve.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A policy is refused as wrong usage, or can be used on every format. */
class PolicyFileFuzzTest extends MarkingFuzzTest {
    private static final Map<String, String> FILES = Map.of(
            "a.csv",
            "a,b\n1,Ann\n",
            "a.json",
            "{\"a\":[{\"b\":1}]}",
            "a.xml",
            "<a b='1'><c>d</c></a>",
            "a.txt",
            "An apple.");

    /** A policy names keyword files, and in here it can name none of this machine's. */
    private final FileSystem confinement;

    PolicyFileFuzzTest() throws IOException {
        Path never = Path.of("target", "fuzz-" + System.nanoTime() + ".zip");
        confinement = FileSystems.newFileSystem(never, Map.of("create", true, "noCompression", true));
        Files.delete(never);
        Files.writeString(confinement.getPath("words"), "# Fruit\napple, pear\n");
    }

    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "detect: [email, pii]\nkeywords:\n  - {words: [a b], scope: line}\n  - file: words\npatterns: ['A\\w{2,7}']\n",
                "csv:\n  - {files: '*.csv', public: [a]}\n  - secret: b\nothers: secret\n",
                "{\"json\": {\"public\": [\"$.a[*]..b\", \"$['a b'].*\"]}, \"xml\": {\"secret\": [\"/a//c\", \"*/@b\"]}}",
                "csv:\n  - secret: a rule failed with\n",
                "detect: card\ndocuments: {images: public}\n");
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        Policy policy;
        try {
            policy = Policy.load(Files.write(confinement.getPath("policy"), input));
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
            return false;
        }
        FILES.forEach((name, text) -> Marks.of(policy, name, text.getBytes(UTF_8)));
        return true;
    }
}
