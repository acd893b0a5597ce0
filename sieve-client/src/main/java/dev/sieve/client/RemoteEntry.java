package dev.sieve.client;

import java.time.Instant;

/**
 * A file, folder or link on a server.
 *
 * @param name it may hold any character, so escape it before printing
 * @param size of a file, and otherwise 0
 * @param mode the nine permission bits
 * @param target of a link, and otherwise empty
 */
public record RemoteEntry(String name, Type type, long size, int mode, Instant modified, String target) {
    public enum Type {
        FILE,
        FOLDER,
        LINK
    }
}
