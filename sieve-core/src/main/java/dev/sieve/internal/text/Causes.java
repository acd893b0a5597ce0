package dev.sieve.internal.text;

import java.net.NoRouteToHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Says why something failed, without class names or the local paths that a peer should not learn. */
public final class Causes {
    private Causes() {}

    public static String of(Throwable failure) {
        if (failure instanceof FileSystemException file && file.getReason() != null) return lower(file.getReason());
        if (failure instanceof NoSuchFileException) return "no such file or folder";
        if (failure instanceof AccessDeniedException) return "permission denied";
        if (failure instanceof FileAlreadyExistsException) return "it exists already";
        if (failure instanceof NotDirectoryException) return "not a folder";
        if (failure instanceof ClosedChannelException) return "it was closed";
        if (failure instanceof NoRouteToHostException) return "no route to the host"; // Netty's has no message.
        String message = failure.getMessage();
        Throwable cause = failure.getCause();
        if (cause != null && (message == null || message.equals(cause.toString()))) return of(cause);
        return message == null ? failure.getClass().getSimpleName() : lower(message);
    }

    /** The system capitalises its reasons, and ours stand in the middle of a line. */
    private static String lower(String reason) {
        boolean capitalised = reason.length() > 1 && Character.isLowerCase(reason.charAt(1));
        return capitalised ? Character.toLowerCase(reason.charAt(0)) + reason.substring(1) : reason;
    }
}
