package dev.sieve.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Certificates and revocation lists are read, or refused with an IOException. A list that no trusted CA signed is not believed. */
class PemFuzzTest extends FuzzTest {
    @TempDir
    Path keys;

    @Override
    protected List<byte[]> seeds() throws IOException {
        Authority.create(keys, List.of(), new char[0]);
        Authority.open(keys, new char[0]).revoke("client");
        byte[] list = Files.readAllBytes(keys.resolve(Authority.REVOCATION_LIST));
        return List.of(
                Files.readAllBytes(keys.resolve("issued.pem")),
                list,
                Pem.parse(list).get(0).der());
    }

    @Override
    protected boolean check(byte[] input) {
        try {
            assertThat(Revocations.parse(input, List.of()).isVerified()).isFalse();
        } catch (IOException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
        try {
            return !Pem.certificates(Pem.parse(input)).isEmpty();
        } catch (IOException refused) {
            assertThat(refused.getMessage()).isNotBlank();
            return false;
        }
    }
}
