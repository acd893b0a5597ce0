package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.text.RawText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** What a send or a get keeps beside content, permissions and times, under rsync's names. */
final class MetadataOptions {
    @Option(
            names = {"-a", "--archive"},
            description = "The same as -pogD, but leave out what either end does not support. Folders, links, "
                    + "permissions and times are always kept.")
    private boolean archive;

    @Option(
            names = {"-p", "--perms"},
            description = "Also keep the setuid, setgid and sticky bits, if both ends support them.")
    private boolean perms;

    @Option(
            names = {"-o", "--owner"},
            description = "Keep owners. This implies -p.")
    private boolean owner;

    @Option(
            names = {"-g", "--group"},
            description = "Keep groups. This implies -p.")
    private boolean group;

    @Option(names = "-D", description = "Keep devices, pipes and sockets.")
    private boolean devices;

    @Option(
            names = {"-H", "--hard-links"},
            description = "Keep hard links.")
    private boolean hardLinks;

    @Option(
            names = {"-A", "--acls"},
            description = "Keep POSIX ACLs.")
    private boolean acls;

    @Option(
            names = {"-X", "--xattrs"},
            description = "Keep extended attributes.")
    private boolean xattrs;

    @Option(names = "--numeric-ids", description = "Keep users and groups by number, not by name.")
    private boolean numericIds;

    @Option(
            names = {"-L", "--copy-links"},
            description = "Copy what a symbolic link points to, instead of the link.")
    private boolean copyLinks;

    @Option(
            names = "--link-dest",
            paramLabel = "DIR",
            description = "Make hard links to the unchanged files in DIR, which is relative to the destination.")
    private List<String> linkDests = new ArrayList<>();

    Preservation preservation() throws SieveException {
        Set<Aspect> required = EnumSet.noneOf(Aspect.class);
        if (owner) required.add(Aspect.OWNER);
        if (group) required.add(Aspect.GROUP);
        if (devices) required.add(Aspect.DEVICES);
        if (acls) required.add(Aspect.ACLS);
        if (xattrs) required.add(Aspect.XATTRS);
        if (hardLinks) required.add(Aspect.HARD_LINKS);
        Set<Aspect> wanted = EnumSet.copyOf(required);
        if (archive) wanted.addAll(List.of(Aspect.OWNER, Aspect.GROUP, Aspect.DEVICES));
        if (archive || perms || owner || group) wanted.add(Aspect.SPECIAL_BITS);
        return new Preservation(wanted, required, numericIds, copyLinks, checkedLinkDests());
    }

    private List<String> checkedLinkDests() throws SieveException {
        if (linkDests.contains(""))
            throw Usage.error("--link-dest is empty, perhaps because a variable is not set; name a folder");
        if (linkDests.size() > Preservation.MAX_LINK_DESTS
                || RawText.encode(String.join("", linkDests)).length > Preservation.MAX_LINK_DEST_BYTES) {
            throw Usage.error(
                    "--link-dest takes up to 20 folders, with 4095 bytes of names in all; give fewer or shorter ones");
        }
        return List.copyOf(linkDests);
    }
}
