package dev.sieve.stores.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.sieve.BackendContract;
import dev.sieve.Mongod;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import java.lang.reflect.Field;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UriOptionsTest {
    @Test
    void theListIsThatOfThisVersionOfTheDriver() throws ReflectiveOperationException {
        Field known = ConnectionString.class.getDeclaredField("ALL_KEYS");
        known.setAccessible(true);
        assertThat(UriOptions.OF_THE_DRIVER).isEqualTo(known.get(null));
    }

    @ParameterizedTest
    @CsvSource({
        "compressors=snappy, asks for snappy",
        "tlsInsecure=true, does not turn TLS on",
        "tlsAllowInvalidHostnames=true, does not turn TLS on",
        "tls=true&tlsAllowInvalidCertificates=true, always checks the certificate",
        "tlsCertificateKeyFile=me.pem, shows the database no certificate",
        "tlsDisableOCSPEndpointCheck=true, no such check",
        "tsl=true, check its spelling"
    })
    void aRefusalNamesItsCause(String options, String cause) {
        assertRefused("mongodb://localhost/db?" + options, cause);
    }

    @Test
    void aUnixSocketIsRefusedByName() {
        assertRefused("mongodb://%2Fnowhere%2Fdb.sock/db", "Unix socket");
    }

    private static void assertRefused(String uri, String cause) {
        assertThatThrownBy(() -> new UriOptions(uri, new ConnectionString(uri)))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        SieveException.class,
                        refusal -> assertThat(refusal.kind()).isEqualTo(SieveException.Kind.USAGE));
    }

    @ParameterizedTest
    @CsvSource({"zlib, zlib", "zstd, zstd", "'snappy,zlib', zlib"})
    void aCompressorThatIsIncludedCarriesTheFile(String listed, String used) throws Exception {
        String uri = Mongod.shared().newDatabase();
        try (MongoClient client = MongoClients.create(uri);
                Backend backend = MongoBackend.open(uri + "?compressors=" + listed, true)) {
            long before = decompressedBytes(client, used);
            BackendContract.store(backend, OnExists.REPLACE, "f", new byte[100_000]);

            assertThat(decompressedBytes(client, used)).isGreaterThan(before + 100_000);
            assertThat(BackendContract.read(backend.open("f"), 0, 100_000)).isEqualTo(new byte[100_000]);
        }
    }

    private static long decompressedBytes(MongoClient client, String compressor) {
        return client.getDatabase("admin")
                .runCommand(new Document("serverStatus", 1))
                .getEmbedded(List.of("network", "compression", compressor, "decompressor", "bytesOut"), Number.class)
                .longValue();
    }
}
