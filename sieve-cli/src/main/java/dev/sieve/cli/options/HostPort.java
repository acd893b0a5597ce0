package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.net.InetSocketAddress;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** {@code HOST:PORT}, {@code [IPv6]:PORT}, or either half alone. A missing port is {@link #NO_PORT}. */
public record HostPort(String host, int port) {
    public static final int NO_PORT = -1;

    private static final int MAX_PORT = 0xffff;

    /** Reads the value of an option. */
    public static final class Converter implements ITypeConverter<HostPort> {
        @Override
        public HostPort convert(String text) {
            try {
                return isNumber(text) ? parse(":" + text) : parse(text);
            } catch (SieveException e) {
                throw new TypeConversionException(Causes.of(e));
            }
        }
    }

    static HostPort parse(String text) throws SieveException {
        int colon = text.indexOf(':', Math.max(0, text.indexOf(']')));
        String host = colon < 0 ? text : text.substring(0, colon);
        if (host.startsWith("[") && host.endsWith("]")) host = host.substring(1, host.length() - 1);
        if (host.indexOf('@') >= 0) {
            throw Usage.error("'" + text + "' names a user; leave that out, as the certificate says who you are");
        }
        if (colon < 0) return new HostPort(host, NO_PORT);
        String port = text.substring(colon + 1);
        if (!isNumber(port) || Integer.parseInt(port) > MAX_PORT) {
            throw Usage.error(
                    "'" + text + "' has no port from 0 to 65535; write HOST:PORT, or [ADDRESS]:PORT for IPv6");
        }
        return new HostPort(host, Integer.parseInt(port));
    }

    /** Returns an address to listen on. */
    public InetSocketAddress resolve(String defaultHost, int defaultPort) throws SieveException {
        String name = host.isEmpty() ? defaultHost : host;
        int number = port == NO_PORT ? defaultPort : port;
        InetSocketAddress address =
                name.isEmpty() ? new InetSocketAddress(number) : new InetSocketAddress(name, number);
        if (address.isUnresolved())
            throw Usage.error("cannot find the host " + name + "; give an address of this machine");
        return address;
    }

    private static boolean isNumber(String text) {
        boolean digits = !text.isEmpty() && text.length() < 10;
        for (int i = 0; i < text.length(); i++) digits &= text.charAt(i) >= '0' && text.charAt(i) <= '9';
        return digits;
    }
}
