package dev.sieve.http.internal.player;

import dev.sieve.http.internal.server.Reply;
import java.util.Locale;

/** The types that a browser may show. None of them can run a script: HTML, SVG, XML and PDF are downloads. */
final class MediaTypes {
    private MediaTypes() {}

    static String of(String name) {
        return switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "mp4", "m4v", "m4s", "mov" -> "video/mp4";
            case "webm" -> "video/webm";
            case "mkv" -> "video/x-matroska";
            case "ogv" -> "video/ogg";
            case "ts" -> "video/mp2t";
            case "mp3" -> "audio/mpeg";
            case "m4a" -> "audio/mp4";
            case "aac" -> "audio/aac";
            case "ogg", "oga", "opus" -> "audio/ogg";
            case "flac" -> "audio/flac";
            case "wav" -> "audio/wav";
            case "mpd" -> "application/dash+xml";
            case "m3u8" -> "application/vnd.apple.mpegurl";
            case "vtt" -> "text/vtt";
            case "png" -> "image/png";
            case "jpg", "jpeg" -> "image/jpeg";
            case "gif" -> "image/gif";
            case "webp" -> "image/webp";
            case "avif" -> "image/avif";
            case "txt", "log", "md", "csv", "json", "srt" -> "text/plain; charset=utf-8";
            default -> Reply.DOWNLOAD;
        };
    }

    /** A browser renders any type of XML, a DASH manifest included. Players ignore the advice to save it. */
    static boolean isInline(String type) {
        return !type.equals(Reply.DOWNLOAD) && !type.endsWith("+xml");
    }
}
