package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.batch.BatchRule;
import dev.sieve.batch.BatchRule.Kind;
import dev.sieve.internal.text.Printable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that tune a batching rule. Each command declares {@code --batch} itself, as one name or a list. */
public final class BatchOptions {
    private static final int DEFAULT_SIZE = 5;

    @Option(
            names = "--batch-size",
            paramLabel = "K",
            description = "Files in a batch of the size rule (default: 5). Without that rule, it is the largest"
                    + " greedy batch.")
    private @Nullable Integer size;

    @Option(
            names = "--batch-timeout",
            paramLabel = "T",
            description = "Under the size rule, send a short batch once its oldest file has waited this long.")
    private @Nullable Duration timeout;

    @Option(names = "--batch-cap", paramLabel = "K", description = "The most files in a greedy batch (default: all).")
    private @Nullable Integer cap;

    /** Reads a value of {@code --batch}. */
    public static final class KindConverter implements ITypeConverter<Kind> {
        @Override
        public Kind convert(String name) {
            for (Kind kind : Kind.values()) {
                if (kind.toString().equalsIgnoreCase(name.strip())) return kind;
            }
            throw new TypeConversionException("'" + Printable.of(name) + "' is not a rule; give none, size or greedy");
        }
    }

    public BatchRule rule(Kind kind) throws SieveException {
        return rules(List.of(kind)).get(0);
    }

    /** Returns what would surprise someone who runs this rule for real, or null. */
    public @Nullable String adviceOn(BatchRule rule) {
        if (rule.kind() != Kind.SIZE) {
            return timeout == null ? null : "--batch-timeout does nothing without --batch size";
        }
        if (timeout != null || rule.maxFiles() == 1) return null;
        return "fewer than " + rule.maxFiles() + " files will wait for more, however long; --batch-timeout limits that";
    }

    /** Returns a rule for each distinct kind. A bad value is refused even if no rule uses it. */
    public List<BatchRule> rules(List<Kind> kinds) throws SieveException {
        try {
            int files = size == null ? DEFAULT_SIZE : size;
            BatchRule sized = timeout == null ? BatchRule.size(files) : BatchRule.sizeOrTimeout(files, timeout);
            Integer limit = cap != null || kinds.contains(Kind.SIZE) ? cap : size;
            BatchRule greedy = limit == null ? BatchRule.greedy() : BatchRule.greedy(limit);
            return kinds.stream()
                    .distinct()
                    .map(kind -> switch (kind) {
                        case NONE -> BatchRule.none();
                        case SIZE -> sized;
                        case GREEDY -> greedy;
                    })
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new SieveException(SieveException.Kind.USAGE, String.valueOf(e.getMessage()), e);
        }
    }
}
