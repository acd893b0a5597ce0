package dev.sieve.policy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
    private static final String SECRET = "xml: {secret: [patient/name, '@ssn']}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<?xml version=\"1.0\"?>\n<r><patient ssn=\"⟦1>2⟧\" id='7'><name>⟦Ilse⟧</name></patient><name>Aspirin</name></r>\n",
                "\ufeff<h:Patient xmlns:h='u' h:SSN = '⟦1⟧'>\r\n<h:Name use='⟦x⟧'>⟦ <given a='b'>I</given><![CDATA[</name>]]>⟧</h:Name ></h:Patient>",
                "<patient ssn='⟦1⟧'><!--⟦ <name>Old</name> ⟧--><name v='⟦Ilse⟧'/>a &amp; b</patient>"
            })
    void marksSecretPaths(String shown) {
        Marks.expect(SECRET, "", shown);
    }

    @Test
    void whatIsNotListedAsPublicIsSecret() {
        Marks.expect(
                "xml: {public: [/order/qty, item/@sku]}",
                "a.xml",
                "<order id='⟦7⟧'>\n <qty u='⟦x⟧'>3<by>⟦Ann⟧</by></qty>\n <item sku='a'><qty>⟦4⟧</qty><![CDATA[⟦x⟧]]></item><?⟦p q⟧?></order>");
    }

    @Test
    void rulesAboutContentSeeThroughEntities() {
        Marks.expect("{xml: {public: a}, detect: email}", "a.xml", "<a>to ⟦ann&#x40;b.org⟧ now</a>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<r ssn='1'><patient><b><name>Ilse</name></patient></r>",
                "<r ssn='1'><name>Ilse</name>",
                "<r ssn=1/>",
                "<r ssn='1'/><r/>",
                "<r ssn='1'>a & b</r>",
                "<r ssn='1'>&who;</r>",
                "<r ssn='1'/>Ilse",
                "<r ssn='1'><!-- a</r>",
                "<r ssn='1'>a < b</r>",
                "</r>",
                "<r a='1 ssn='2'/>"
            })
    void malformedXmlIsSecret(String text) {
        Marks.of(SECRET, "a.xml", text).assertAllSecret("malformed XML");
    }

    @Test
    void noEntityIsResolved(@TempDir Path folder) throws IOException {
        URI outside = Files.writeString(folder.resolve("outside"), "<name>Ilse</name>")
                .toUri();
        String declared = "<!DOCTYPE patient [<!ENTITY x SYSTEM '" + outside + "'>]><patient>&x;</patient>";
        Marks.of(SECRET, "a.xml", declared).assertAllSecret("entities are never resolved");
        Marks.of("builtin:pii", "a.xml", declared).assertAllSecret("entities are never resolved");
        Marks.expect("xml: {secret: '@ssn'}", "a.xml", "⟦<!DOCTYPE r SYSTEM '" + outside + "'⟧><r ssn='⟦1⟧'/>");
    }

    @Test
    void limitsAreStated() {
        Marks.of(SECRET, "a.xml", "<a>".repeat(257) + "</a>".repeat(257)).assertAllSecret("nested more than 256");
        Marks.of(SECRET, "a.xml", "<a ssn='" + "1".repeat(300_000) + "'/>").assertAllSecret("malformed XML");
        Marks.expect("builtin:pii", "a.xml", "<a>⟦" + "a ".repeat(400_000) + "⟧<b>c</b></a>")
                .assertWarns("longer than 64 KiB");
    }
}
