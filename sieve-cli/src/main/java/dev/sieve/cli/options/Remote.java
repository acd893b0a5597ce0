package dev.sieve.cli.options;

import dev.sieve.SieveException;
import org.jspecify.annotations.Nullable;

/**
 * A place on another machine. On a server it is {@code sieve://HOST:PORT/PATH} or {@code HOST:PATH}, and over ssh
 * {@code ssh://[USER@]HOST:PORT/PATH} or {@code USER@HOST:PATH}. A named remote, {@code NAME:PATH}, may be either.
 */
public record Remote(Server server, String path) {
    private static final String SCHEME = "sieve://";
    private static final String SSH_SCHEME = "ssh://";

    /**
     * Whom to dial.
     *
     * @param port negative if the place names none
     * @param user empty unless ssh is told one
     */
    public record Server(String host, int port, boolean ssh, String user) {
        /** Over ssh, no port leaves the choice to ssh, and this one to {@code --port}. */
        static final int PORT_OF_FLAG = -2;

        Server withPort(int number) {
            return new Server(host, number, ssh, user);
        }
    }

    /** Returns what stands before the colon of {@code NAME:PATH}, or null for any other form. */
    static @Nullable String nameIn(String text) {
        int colon = colonIn(text);
        return colon <= 0 || text.startsWith("://", colon) ? null : text.substring(0, colon);
    }

    /** Says whether a place is reached over ssh whatever the options say. */
    public static boolean namesSsh(String text) {
        String name = nameIn(text);
        return name == null ? hasScheme(text, SSH_SCHEME) : name.indexOf('@') >= 0;
    }

    static Remote parse(String text) throws SieveException {
        return parse(text, false);
    }

    /**
     * Reads a place. Nothing in the path is a wildcard or an escape.
     *
     * @param shellGiven whether a remote shell was named for this place, which makes {@code HOST:PATH} an ssh place
     */
    static Remote parse(String text, boolean shellGiven) throws SieveException {
        boolean ssh = shellGiven || namesSsh(text);
        if (hasScheme(text, SCHEME) && ssh)
            throw Usage.error("-e is for ssh, and '" + text + "' is a server; leave -e out, or write ssh://");
        String name = nameIn(text);
        Remote place = null;
        if (name != null) {
            place = of(name, ssh, text.substring(name.length() + 1));
        } else if (ssh ? hasScheme(text, SSH_SCHEME) : hasScheme(text, SCHEME)) {
            String rest = text.substring((ssh ? SSH_SCHEME : SCHEME).length());
            int slash = rest.indexOf('/');
            String path = slash < 0 ? "" : rest.substring(slash + 1);
            // As with git, the path of an ssh URL is absolute unless it starts with a tilde.
            boolean absolute = ssh && slash >= 0 && !startsAtHome(path);
            place = of(slash < 0 ? rest : rest.substring(0, slash), ssh, absolute ? "/" + path : path);
        }
        if (place != null && !place.server().host().isEmpty()) return place;
        throw Usage.error("'" + text + "' is not a remote place; write HOST:PATH or sieve://HOST:PORT/PATH"
                + " for a server, or USER@HOST:PATH for ssh");
    }

    private static Remote of(String authority, boolean ssh, String path) throws SieveException {
        int at = ssh ? authority.lastIndexOf('@') : -1;
        if (at == 0) throw Usage.error("'" + authority + "' has no user before the @; name one");
        HostPort address = HostPort.parse(authority.substring(at + 1));
        Server server = new Server(address.host(), address.port(), ssh, at < 0 ? "" : authority.substring(0, at));
        return new Remote(server, "").resolve(path);
    }

    /** Returns a path within this place; with none, this place as a folder. */
    Remote resolve(String within) {
        if (server.ssh() && startsAtHome(within)) return new Remote(server, within.replaceFirst("^~/*", ""));
        if (path.isEmpty() || within.startsWith("/")) return new Remote(server, within);
        return new Remote(server, path.endsWith("/") ? path + within : path + "/" + within);
    }

    private static boolean startsAtHome(String path) {
        return path.equals("~") || path.startsWith("~/");
    }

    private static boolean hasScheme(String text, String scheme) {
        return text.regionMatches(true, 0, scheme, 0, scheme.length());
    }

    private static int colonIn(String text) {
        int colon = text.indexOf(':');
        int bracket = text.startsWith("[") ? 0 : text.indexOf("@[");
        if (bracket >= 0 && bracket < colon) colon = text.indexOf(':', Math.max(0, text.indexOf(']', bracket)));
        int slash = text.indexOf('/');
        return slash >= 0 && slash < colon ? -1 : colon;
    }
}
