package dev.sieve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.FileResult;
import dev.sieve.FileResult.Outcome;
import dev.sieve.SieveException;
import dev.sieve.server.ServerListener.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
    private static final Client ANN = new Client("ann", "h:1");

    @TempDir
    Path dir;

    private final List<String> warnings = new ArrayList<>();
    private Instant now = Instant.EPOCH;

    @Test
    void eachEventIsOneLine() throws Exception {
        Path file = dir.resolve("log");
        try (AuditLog log = open(file)) {
            log.onSessionStart(ANN);
            log.onReceived(ANN, new FileResult("a", Outcome.STORED, 10, 3, 4, ""), null);
            log.onServed(ANN, FileResult.unsent("b", Outcome.UNREADABLE, "gone"));
            log.onRefused("h:2", "revoked");
            log.onSessionEnd(ANN, new SieveException(SieveException.Kind.CONNECTION, "cut"));
        }
        assertThat(Files.readString(file)
                        .replace("{\"time\":\"1970-01-01T00:00:00.000Z\",", "")
                        .replace("\"", ""))
                .isEqualTo("""
                event:session-start,client:ann,address:h:1}
                event:received,client:ann,address:h:1,path:a,status:sent,size:10,bytes:7,secureBytes:3,plainBytes:4}
                event:served,client:ann,address:h:1,path:b,status:failed,size:0,bytes:0,secureBytes:0,plainBytes:0,error:gone}
                event:refused,address:h:2,reason:revoked}
                event:session-end,client:ann,address:h:1,error:cut}
                """);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void aNameCannotForgeALineOrDriveATerminal() throws Exception {
        Path file = dir.resolve("log");
        try (AuditLog log = open(file)) {
            log.onRefused("h:1", "報\"\n\033\177\233" + (char) 0xdce9 + (char) 0x202e);
        }
        assertThat(Files.readAllLines(file))
                .singleElement()
                .asString()
                .endsWith("\"報\\\"\\n\\u001B\\u007F\\u009b\\udce9\\u202e\"}");
    }

    @Test
    void halfALineIsEndedAndAnInterruptLosesNothing() throws Exception {
        Path file = Files.writeString(dir.resolve("log"), "{\"ti");
        try (AuditLog log = open(file)) {
            Thread.currentThread().interrupt();
            log.onSessionStart(ANN);
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(Files.readAllLines(file)).hasSize(2).startsWith("{\"ti");
    }

    @Test
    void rotationIsNoticedAfterASecond() throws Exception {
        Path file = dir.resolve("log");
        try (AuditLog log = open(file)) {
            Files.move(file, dir.resolve("log.1"));
            Files.createFile(file);
            log.onRefused("h:1", "early");
            now = now.plusSeconds(1);
            log.onRefused("h:1", "late");
        }
        assertThat(dir.resolve("log.1")).content().contains("early").hasLineCount(1);
        assertThat(file).content().contains("late").hasLineCount(1);
    }

    @Test
    void anOutageWarnsOnceAndEnds() throws Exception {
        Path folder = Files.createDirectory(dir.resolve("logs"));
        try (AuditLog log = open(folder.resolve("log"))) {
            Files.move(folder, dir.resolve("gone"));
            now = now.plusSeconds(1);
            log.onSessionStart(ANN);
            log.onSessionStart(ANN);
            Files.createDirectory(folder);
            log.onSessionEnd(ANN, null);
        }
        assertThat(warnings).singleElement().asString().contains("cannot write the audit log");
        assertThat(folder.resolve("log")).content().contains("session-end").hasLineCount(1);
    }

    @Test
    void aBadPlaceFailsAtOnce() {
        assertThat(assertThrows(SieveException.class, () -> open(dir))).hasMessageContaining("it is a folder");
        assertThat(assertThrows(SieveException.class, () -> open(dir.resolve("no/log")))
                        .kind())
                .isEqualTo(SieveException.Kind.USAGE);
    }

    private AuditLog open(Path file) throws SieveException {
        return AuditLog.open(file, warnings::add, () -> now);
    }
}
