package dev.sieve.keys;

import static dev.sieve.keys.KeyFiles.usage;

import dev.sieve.SieveException;
import io.netty.util.NetUtil;
import java.net.IDN;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;

/** The names by which clients may dial a server, on their way into and out of its certificate. Never asks DNS. */
final class Hosts {
    private static final int MAX_HOSTS = 100;
    private static final int MAX_NAME_CHARS = 253;
    private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");

    private static final Pattern NUMERIC_END = Pattern.compile("(.*\\.)?[0-9]*");

    /** Leaves out the signs of ports, addresses and URLs, which get advice of their own. */
    private static final Pattern FORBIDDEN_SIGN = Pattern.compile("[\\p{Punct} &&[^-.*:/%\\[\\]]]");

    private Hosts() {}

    static GeneralNames withLoopback(List<String> hosts) throws SieveException {
        if (hosts.size() > MAX_HOSTS) throw usage(hosts.size() + " hosts are too many; give at most " + MAX_HOSTS);
        Set<GeneralName> names = new LinkedHashSet<>();
        for (String host : hosts) names.add(parse(host));
        for (String host : LOOPBACK) names.add(parse(host));
        return new GeneralNames(names.toArray(new GeneralName[0]));
    }

    static List<String> of(X509Certificate certificate) {
        List<String> hosts = new ArrayList<>(Certificates.alternativeNames(certificate, Certificates.DNS_NAME));
        for (String address : Certificates.alternativeNames(certificate, Certificates.IP_ADDRESS)) {
            hosts.add(NetUtil.bytesToIpAddress(NetUtil.createByteArrayFromIpAddressString(address)));
        }
        return List.copyOf(hosts);
    }

    private static GeneralName parse(String host) throws SieveException {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        // Some programs read an IPv4 address with leading zeros as octal, and a certificate cannot hold a scope.
        if (address != null && (host.contains(":") ? !host.contains("%") : host.equals(address.getHostAddress()))) {
            return new GeneralName(GeneralName.iPAddress, new DEROctetString(address.getAddress()));
        }
        try {
            return new GeneralName(GeneralName.dNSName, dnsName(host));
        } catch (IllegalArgumentException e) {
            Matcher sign = FORBIDDEN_SIGN.matcher(host);
            if (sign.find()) {
                String name = sign.group().equals("_") ? "an underscore" : "'" + sign.group() + "'";
                throw usage(
                        "'" + host + "' is not a host name that TLS allows, because it holds " + name
                                + "; give the host's IP address, or a name of letters, digits, hyphens and dots",
                        e);
            }
            throw usage(
                    "'" + host + "' is not a host name or an IP address; give one such as files.example.org or"
                            + " 192.0.2.7, without a port",
                    e);
        }
    }

    private static String dnsName(String host) {
        String wildcard = host.startsWith("*.") ? "*." : "";
        String name = IDN.toASCII(host.substring(wildcard.length()), IDN.USE_STD3_ASCII_RULES);
        if (name.endsWith(".")) name = name.substring(0, name.length() - 1);
        // A name that ends in a number is a mistyped address.
        if (name.length() > MAX_NAME_CHARS || NUMERIC_END.matcher(name).matches())
            throw new IllegalArgumentException(host);
        return wildcard + name.toLowerCase(Locale.ROOT);
    }
}
