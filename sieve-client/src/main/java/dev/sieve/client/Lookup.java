package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a server what it has under some names, and fetches nothing. The client's listener hears none of it. */
record Lookup(ClientOptions options, ClientSession session) {
    @Nullable
    Entry find(String path) throws SieveException {
        return ask(List.of(path), List.of()).get(Names.last(path));
    }

    boolean isFolder(String path) throws SieveException {
        if (Names.meansContents(path)) return true;
        Entry found = find(path);
        return found != null && found.kind() == Entry.Kind.FOLDER;
    }

    /** Returns the stored names of paths. A person may name an encrypted file with or without its extension. */
    List<String> stored(List<String> paths, Decryption decryption) throws SieveException {
        List<String> stored = new ArrayList<>();
        for (String path : paths) {
            Entry bare = Names.meansContents(path) ? null : find(path);
            if (Names.meansContents(path) || needsNoExtension(bare, decryption)) {
                stored.add(path);
                continue;
            }
            Map<String, Entry> found = ask(withExtensions(List.of(path), decryption), List.of());
            String name = newest(Names.last(path), found, decryption);
            stored.add(path + name.substring(Names.last(path).length()));
        }
        return stored;
    }

    /** Does the same for a list of names within a folder, with one request for many names. */
    List<String> storedIn(String folder, List<String> names, Decryption decryption) throws SieveException {
        List<String> stored = new ArrayList<>();
        for (int from = 0; from < names.size(); from += Verification.BATCH_NAMES) {
            List<String> some = names.subList(from, Math.min(names.size(), from + Verification.BATCH_NAMES));
            List<String> bare =
                    some.stream().filter(name -> !Names.meansContents(name)).toList();
            Map<String, Entry> found = inAnyForm(folder, bare, decryption);
            for (String line : some) {
                String name = Names.normalise(line.replaceFirst("^/+", ""));
                boolean asTyped = Names.meansContents(line) || needsNoExtension(found.get(name), decryption);
                stored.add(asTyped ? line : newest(name, found, decryption));
            }
        }
        return stored;
    }

    /** Returns what a folder holds under these names, with or without an extension, by stored name. */
    Map<String, Entry> inAnyForm(String folder, List<String> names, Decryption decryption) throws SieveException {
        List<String> forms = Stream.concat(names.stream(), withExtensions(names, decryption).stream())
                .filter(name -> !Names.isTooLong(name))
                .distinct()
                .sorted() // Each folder's names stay together.
                .toList();
        return forms.isEmpty() ? Map.of() : ask(List.of(folder), forms);
    }

    private static boolean needsNoExtension(@Nullable Entry found, Decryption decryption) {
        return found != null && (!found.hasContent() || decryption.plainName(found.name()) != null);
    }

    private static List<String> withExtensions(List<String> names, Decryption decryption) {
        return names.stream()
                .flatMap(name -> decryption.extensions().stream().map(name::concat))
                .toList();
    }

    /** If there is no encrypted file, the name stays, and the get reports what is wrong with it. */
    static String newest(String name, Map<String, Entry> found, Decryption decryption) {
        Entry best = null;
        for (String extension : decryption.extensions()) {
            Entry file = found.get(name + extension);
            if (file == null || !file.hasContent()) continue;
            if (best == null
                    || file.attributes().modified().isAfter(best.attributes().modified())) best = file;
        }
        return best == null ? name : best.name();
    }

    private Map<String, Entry> ask(List<String> paths, List<String> listed) throws SieveException {
        Map<String, Entry> found = new HashMap<>();
        long most = (paths.size() + listed.size()) * (long) Names.MAX_DEPTH;
        Download.looking(options, paths, listed, false, entry -> {
                    // A server that invents names must not fill the memory.
                    if (found.size() < most) found.put(entry.name(), entry);
                    return Verdict.UNCHANGED;
                })
                .runQuietly(session, Comparison.inert(), true, result -> {});
        return found;
    }
}
