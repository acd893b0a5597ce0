package dev.sieve.internal.store;

import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Extras;
import dev.sieve.internal.meta.Preservation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;

/** Copies a stored file within the receiver, holes and all, so that its content need not travel again. */
final class LocalCopy {
    private static final int BUFFER_BYTES = 256 * 1024;

    private LocalCopy() {}

    /** Implements {@link Backend#copy}. */
    static Upload make(
            DiskBackend into,
            String name,
            Backend.Place original,
            FileInfo found,
            FileInfo.Metadata wanted,
            Cancellation cancellation)
            throws IOException {
        boolean inPlace = original.equals(new Backend.Place(into, name));
        FileInfo.Metadata metadata = inPlace ? wanted.with(wanted.extras().over(present(into, name, found))) : wanted;
        // A stream leaves no partial file, which a later attempt would take for the start of new content.
        DiskUpload upload = (DiskUpload) into.create(name, FileInfo.of(FileInfo.Kind.STREAM, -1, metadata, ""));
        upload.keepsNoVersion = inPlace;
        try (OpenFile file = original.backend().open(original.name())) {
            upload.begin(0);
            content(file, upload::write, cancellation);
            if (!file.infoNow().isSameContent(found)) throw new IOException("it changed while it was copied");
            upload.finish(file.size(), metadata);
            return upload;
        } catch (IOException | RuntimeException e) {
            upload.abandon(false);
            throw e;
        }
    }

    /** A change in place would have left these alone. */
    private static Extras present(Backend backend, String name, FileInfo found) throws IOException {
        Set<Aspect> aspects = EnumSet.noneOf(Aspect.class);
        for (Aspect aspect : EnumSet.range(Aspect.SPECIAL_BITS, Aspect.XATTRS)) {
            if (backend.lacks(aspect, Names.parent(name)) == null) aspects.add(aspect);
        }
        return backend.describe(name, found, Preservation.of(aspects))
                .metadata()
                .extras();
    }

    interface Sink {
        void write(long position, ByteBuffer[] content) throws IOException;
    }

    /** Writes all that is in no hole. */
    static void content(OpenFile file, Sink sink, Cancellation cancellation) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, file.size()));
        for (long at = file.nextData(0); at < file.size(); at = file.nextData(at + buffer.limit())) {
            cancellation.check();
            file.readFully(at, buffer.clear().limit((int) Math.min(buffer.capacity(), file.nextHole(at) - at)));
            sink.write(at, new ByteBuffer[] {buffer.flip()});
        }
    }
}
