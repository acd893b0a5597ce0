package dev.sieve.stores.internal.s3;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The connection to one bucket. The SDK retries what is throttled or lost, and this words what still fails. */
final class S3Bucket implements AutoCloseable {
    static final int REQUESTS_AT_ONCE = 32;
    static final int PAGE_KEYS = 1000;
    static final int NOT_FOUND = 404;
    static final int PRECONDITION_FAILED = 412;

    private static final int FORBIDDEN = 403;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int MAX_ATTEMPTS = 7;
    private static final Duration SILENCE_LIMIT = Duration.ofMinutes(1);

    /** These concern every key, although their status is that of a single request's fault. */
    private static final Set<String> FATAL_CODES = Set.of(
            "NoSuchBucket", "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "RequestTimeTooSkewed");

    final String name;

    /** Its tasks are single requests, and never wait for each other. */
    final ExecutorService workers = Workers.pool("sieve-s3", REQUESTS_AT_ONCE);

    /** The multipart uploads that this process is still writing. */
    final Set<String> liveUploads = ConcurrentHashMap.newKeySet();

    private final S3Client client;

    /** What the environment does not give, the SDK looks for in its usual files and roles. */
    S3Bucket(String name, Map<String, String> environment) throws SieveException {
        this.name = name;
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(SILENCE_LIMIT.dividedBy(6))
                        .socketTimeout(SILENCE_LIMIT))
                // Uploads carry Content-MD5, because some other stores ignore or refuse the SDK's newer checksums.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.expectContinueEnabled(false).chunkedEncodingEnabled(false))
                // The circuit breaker would stop retrying just when a busy store throttles the most.
                .overrideConfiguration(
                        config -> config.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(MAX_ATTEMPTS)
                                .circuitBreakerEnabled(false)
                                .build()));
        String endpoint = firstOf(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
        String region = firstOf(environment, "AWS_REGION", "AWS_DEFAULT_REGION");
        String id = firstOf(environment, "AWS_ACCESS_KEY_ID");
        String secret = firstOf(environment, "AWS_SECRET_ACCESS_KEY");
        String token = firstOf(environment, "AWS_SESSION_TOKEN");
        if (id.isEmpty() != secret.isEmpty())
            throw usage("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both");
        if (!endpoint.isEmpty() && !endpoint.matches("(?i)https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?"))
            throw usage("AWS_ENDPOINT_URL is not a server's URL; write it as https://HOST[:PORT]");
        try {
            if (!endpoint.isEmpty()) {
                // Other stores seldom have a host name for each bucket, or a region.
                builder.endpointOverride(URI.create(endpoint))
                        .forcePathStyle(true)
                        .region(Region.US_EAST_1);
            }
            if (!region.isEmpty()) builder.region(Region.of(region));
            if (!id.isEmpty()) {
                builder.credentialsProvider(StaticCredentialsProvider.create(
                        token.isEmpty()
                                ? AwsBasicCredentials.create(id, secret)
                                : AwsSessionCredentials.create(id, secret, token)));
            }
            client = builder.build();
        } catch (SdkException e) {
            throw usage("S3 is not set up: " + describe(e) + "; set AWS_REGION, or AWS_ENDPOINT_URL for another store");
        }
    }

    private static String firstOf(Map<String, String> environment, String... variables) {
        for (String variable : variables) {
            String value = environment.getOrDefault(variable, "").strip();
            if (!value.isEmpty()) return value;
        }
        return "";
    }

    static SieveException usage(String message) {
        return new SieveException(SieveException.Kind.USAGE, message);
    }

    <T> T call(Function<S3Client, T> request) throws IOException {
        return Objects.requireNonNull(callUnless(0, request));
    }

    /** Returns null if the answer has this status. A failure of the whole store is a {@link SieveException}. */
    <T> @Nullable T callUnless(int status, Function<S3Client, T> request) throws IOException {
        try {
            return request.apply(client);
        } catch (SdkException | UncheckedIOException e) {
            if (e instanceof S3Exception answer && concernsOneKey(answer)) {
                if (answer.statusCode() == status) return null;
                if (answer.statusCode() == FORBIDDEN)
                    throw new AccessDeniedException(null, null, "S3 denies it: " + describe(e));
                throw new IOException("S3 refuses it: " + describe(e), e);
            }
            throw unusable(e);
        }
    }

    SieveException unusable(Exception cause) {
        return new SieveException(
                SieveException.Kind.STORAGE,
                "cannot use the S3 bucket " + name + ": " + describe(cause),
                "check the bucket, and the server's AWS_ENDPOINT_URL, AWS_REGION and keys",
                cause);
    }

    private static boolean concernsOneKey(S3Exception answer) {
        String code = answer.awsErrorDetails() == null
                ? null
                : answer.awsErrorDetails().errorCode();
        return answer.statusCode() / 100 == 4
                && answer.statusCode() != TOO_MANY_REQUESTS
                && !FATAL_CODES.contains(String.valueOf(code));
    }

    /** The SDK's own messages are long, and list what it tried. */
    private static String describe(Exception failure) {
        if (failure instanceof S3Exception answer) {
            String code = answer.awsErrorDetails() == null
                    ? null
                    : answer.awsErrorDetails().errorCode();
            return (code == null ? "" : code + ", ") + "HTTP " + answer.statusCode();
        }
        return Causes.of(failure).replaceFirst("(?s)( from any of the providers| \\(SDK Attempt).*", "");
    }

    @Nullable
    FileInfo head(String key) throws IOException {
        HeadObjectResponse head =
                callUnless(NOT_FOUND, s3 -> s3.headObject(it -> it.bucket(name).key(key)));
        if (head == null) return null;
        return ObjectMetadata.describe(head.contentLength(), head.eTag(), head.lastModified(), head.metadata());
    }

    /** Lists one level. Without URL encoding, a key with a control character would make the XML unreadable. */
    ListObjectsV2Response page(String prefix, @Nullable String token, int keys) throws IOException {
        return call(s3 -> s3.listObjectsV2(it -> it.bucket(name)
                .prefix(prefix)
                .delimiter("/")
                .encodingType(EncodingType.URL)
                .continuationToken(token)
                .maxKeys(keys)));
    }

    @Override
    public void close() {
        workers.shutdown();
        client.close();
    }
}
