package dev.sieve.simulation;

import dev.sieve.Delta;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.Split;
import dev.sieve.client.ClientBuilder;
import dev.sieve.client.SimulatedEndpoint;
import dev.sieve.internal.store.Backend;
import dev.sieve.mark.Marking;
import dev.sieve.policy.Policy;
import dev.sieve.server.ServerBuilder;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.backend.EncryptedBackend;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** What the clients of one run do, as its seed decides. */
final class Workload {
    enum Command {
        SEND,
        WATCH,
        GET
    }

    enum Marks {
        NONE,
        TAGS,
        POLICY,
        PUBLIC
    }

    enum Encryption {
        NONE,
        AT_CLIENT,
        AT_SERVER
    }

    enum Sizes {
        SMALL,
        /** Enough files for one sync of the whole file system. */
        MANY,
        /** Some files are long enough to be resumed. */
        RESUMABLE,
        /** One file is larger than the memory that either end may use. */
        HUGE
    }

    static final Duration SETTLE = Duration.ofMillis(300);
    private static final Marking BY_POLICY = policy();
    private static final X25519Identity KEY = X25519Identity.generate();
    private static final Encryptor ENCRYPTOR = new Encryptor(Suite.AGE, List.of(KEY.recipient()));

    /** With {@code WATCH}, the first client watches and the others send. */
    final Command command;

    final Sizes sizes;
    final Marks marks;
    final Encryption encryption;
    final int clients;
    final boolean inspectable;
    final boolean removeSources;
    final boolean delete;
    final boolean versions;
    final boolean checksum;
    final Delta delta;
    private final boolean compress;
    private final Split split;
    private final int secureChannels;
    private final int plainChannels;
    final long bytesPerSecond;
    private final int retries;
    private final Duration timeout;

    Workload(SplittableRandom random) {
        int size = random.nextInt(100);
        sizes = size == 0 ? Sizes.HUGE : size < 12 ? Sizes.MANY : size < 26 ? Sizes.RESUMABLE : Sizes.SMALL;
        boolean huge = sizes == Sizes.HUGE;
        command = pick(random, Command.SEND, Command.SEND, Command.SEND, Command.WATCH, Command.WATCH, Command.GET);
        boolean encrypts = command != Command.GET && !huge && sizes != Sizes.MANY && random.nextInt(7) == 0;
        encryption = encrypts ? pick(random, Encryption.AT_CLIENT, Encryption.AT_SERVER) : Encryption.NONE;
        boolean ciphertext = encryption == Encryption.AT_CLIENT;
        marks = ciphertext || huge
                ? pick(random, Marks.NONE, huge ? Marks.NONE : Marks.PUBLIC)
                : pick(
                        random,
                        Marks.NONE,
                        Marks.TAGS,
                        Marks.TAGS,
                        Marks.POLICY,
                        sizes == Sizes.RESUMABLE ? Marks.TAGS : Marks.POLICY,
                        Marks.PUBLIC);
        clients = huge || sizes == Sizes.MANY ? 1 : pick(random, 1, 1, 2, 3);
        inspectable = !ciphertext && !huge && random.nextInt(5) == 0;
        removeSources = command != Command.GET && random.nextInt(command == Command.WATCH ? 2 : 4) == 0;
        delete = command != Command.WATCH && !removeSources && random.nextInt(3) == 0;
        versions = random.nextInt(3) == 0;
        checksum = !encrypts && !huge && random.nextInt(6) == 0;
        delta = ciphertext || inspectable || huge ? Delta.NEVER : pick(random, Delta.AUTO, Delta.ALWAYS);
        compress = !ciphertext && !inspectable && random.nextInt(6) == 0;
        split = pick(random, Split.values());
        secureChannels = pick(random, 0, 0, 1, 3);
        plainChannels = pick(random, 0, 1, 2);
        // A block is a tenth of a second's worth, so under a limit even a short file takes several.
        int slow = sizes == Sizes.RESUMABLE ? 400_000 : 20_000;
        bytesPerSecond = huge ? 0 : pick(random, 0, slow, slow, sizes == Sizes.RESUMABLE ? slow : 4 * slow);
        retries = pick(random, 0, 2, 5);
        timeout = Duration.ofSeconds(random.nextInt(3, 9));
    }

    @SafeVarargs
    static <T> T pick(SplittableRandom random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    ClientBuilder client() {
        ClientBuilder client = SimulatedEndpoint.builder()
                .inspectable(inspectable)
                .removeSourceFiles(removeSources)
                .delete(delete)
                .checksum(checksum)
                .delta(delta)
                .compress(compress)
                .split(split)
                .bytesPerSecond(bytesPerSecond)
                .retries(retries)
                .timeout(timeout)
                .onExists(onExists());
        if (secureChannels > 0) client.secureChannels(secureChannels);
        if (plainChannels > 0) client.plainChannels(plainChannels);
        return command == Command.GET ? client.allowClear(marks != Marks.NONE) : client.marking(marking());
    }

    ServerBuilder server(ServerBuilder server) {
        return server.allowGet(true)
                .allowDelete(delete)
                .onExists(onExists())
                .timeout(timeout)
                .marking(command == Command.GET ? marking() : Marking.secureOnly());
    }

    private OnExists onExists() {
        return versions ? OnExists.VERSION : OnExists.REPLACE;
    }

    private Marking marking() {
        return switch (marks) {
            case NONE -> Marking.secureOnly();
            case TAGS -> Marking.tags();
            case POLICY -> BY_POLICY;
            case PUBLIC -> Marking.allPublic();
        };
    }

    private static Marking policy() {
        try {
            return Policy.parse(Texts.POLICY).marking();
        } catch (SieveException e) {
            throw new AssertionError(e);
        }
    }

    UnaryOperator<Backend> atClient() {
        return encryption == Encryption.AT_CLIENT ? plain -> EncryptedBackend.sending(plain, ENCRYPTOR) : null;
    }

    Backend atServer(Backend store) {
        return encryption == Encryption.AT_SERVER ? EncryptedBackend.encrypting(store, ENCRYPTOR) : store;
    }

    /** Returns what a stored file holds, or throws if it cannot be decrypted. */
    ByteBuffer plaintextOf(ByteBuffer stored) throws IOException {
        if (encryption == Encryption.NONE) return stored;
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        new Decryptor(Channels.newChannel(
                        new ByteArrayInputStream(stored.array(), stored.arrayOffset(), stored.limit())))
                .decrypt(List.of(KEY), Channels.newChannel(plain), new Parallelism(1, 64 * 1024));
        return ByteBuffer.wrap(plain.toByteArray());
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%d x %s, files %s, marks %s, encryption %s, delta %s, split %s, channels %d+%d, %d B/s, %d retries%s",
                clients,
                command,
                sizes,
                marks,
                encryption,
                delta,
                split,
                secureChannels,
                plainChannels,
                bytesPerSecond,
                retries,
                (inspectable ? ", inspectable" : "")
                        + (removeSources ? ", removing sources" : "")
                        + (delete ? ", deleting" : "")
                        + (versions ? ", versions" : "")
                        + (checksum ? ", checksum" : "")
                        + (compress ? ", compressed" : ""));
    }
}
