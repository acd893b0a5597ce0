package dev.sieve.client.watch;

import java.util.regex.Pattern;

/** The names under which programs keep unfinished or scratch files. */
final class TemporaryNames {
    private static final Pattern FILE = Pattern.compile(
            String.join(
                    "|",
                    ".*\\.(tmp|temp)",
                    // Browsers, torrent and FTP clients.
                    ".*\\.(part|partial|filepart|crdownload|opdownload|download|aria2|!qb|!ut)",
                    "\\.(com\\.google\\.chrome|org\\.chromium\\.chromium)\\..*",
                    // Vim, Kate, Emacs, GNOME, JetBrains, then the owner files of Word and LibreOffice.
                    ".*\\.(swp|swo|swx|kate-swp)|.*~|#.*#|\\.#.*|\\.goutputstream-.*|.*___jb_(tmp|old)___",
                    "~\\$.*|\\.~lock\\..*",
                    // Deleted files that are still open, on NFS and FUSE.
                    "\\.(nfs|fuse_hidden)[0-9a-f]{8,}",
                    // rsync's random ending. Without a capital it is likelier to be a word, as in .env.sample.
                    "(?-i:\\..+\\.(?=[a-z0-9]{0,5}[A-Z])[A-Za-z0-9]{6})"),
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** Safari's downloads, and rsync's --delay-updates. */
    private static final Pattern FOLDER = Pattern.compile(".+\\.download|\\.~tmp~", Pattern.DOTALL);

    private TemporaryNames() {}

    static boolean matches(String lastPart, boolean folder) {
        return (folder ? FOLDER : FILE).matcher(lastPart).matches();
    }
}
