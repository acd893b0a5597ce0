package dev.sieve.keys;

import dev.sieve.internal.text.EncodedText;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * One block of a PEM file (RFC 7468).
 *
 * @param body the lines between the markers, each trimmed and ended with a newline
 */
record Pem(String label, String body) {
    static final String CERTIFICATE = "CERTIFICATE";
    static final String CRL = "X509 CRL";

    private static final String BEGIN = "-----BEGIN ";
    private static final String END = "-----END ";
    private static final String DASHES = "-----";

    static Pem of(String label, byte[] der) {
        return new Pem(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der) + "\n");
    }

    /** Finds the blocks whatever surrounds them. One that is cut short is an error, never a shorter list. */
    static List<Pem> parse(byte[] file) throws IOException {
        String text = new EncodedText(file).decode().toString();
        List<Pem> blocks = new ArrayList<>();
        for (int at = text.indexOf(BEGIN); at >= 0; ) {
            int labelEnd = text.indexOf(DASHES, at + BEGIN.length());
            int end = labelEnd < 0 ? -1 : text.indexOf(END, labelEnd + DASHES.length());
            if (end < 0) throw new IOException("a PEM block is cut short");
            StringBuilder body = new StringBuilder();
            String lines = text.substring(labelEnd + DASHES.length(), end);
            if (lines.contains(BEGIN)) throw new IOException("a PEM block is cut short");
            lines.strip().lines().forEach(line -> body.append(line.strip()).append('\n'));
            blocks.add(new Pem(text.substring(at + BEGIN.length(), labelEnd), body.toString()));
            at = text.indexOf(BEGIN, end + END.length());
        }
        return blocks;
    }

    static List<X509Certificate> certificates(List<Pem> blocks) throws IOException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Pem block : blocks) {
            // OpenSSL also writes "TRUSTED CERTIFICATE" and "X509 CERTIFICATE".
            if (!block.label.endsWith(CERTIFICATE)) continue;
            try {
                certificates.add(Certificates.decode(block.der()));
            } catch (CertificateException e) {
                throw new IOException("a certificate is damaged", e);
            }
        }
        return certificates;
    }

    byte[] der() throws IOException {
        try {
            return Base64.getDecoder().decode(body.replace("\n", ""));
        } catch (IllegalArgumentException e) {
            throw new IOException("a PEM block is damaged", e);
        }
    }

    String text() {
        return BEGIN + label + DASHES + "\n" + body + END + label + DASHES + "\n";
    }

    /** The body may be a private key. */
    @Override
    public String toString() {
        return label;
    }
}
