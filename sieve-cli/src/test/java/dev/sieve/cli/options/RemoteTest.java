package dev.sieve.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            host:a@b:c,               false, false, '',        host, -1,   a@b:c
            host:~/a,                 false, false, '',        host, -1,   ~/a
            host:a,                   true,  true,  '',        host, -1,   a
            me@host:,                 false, true,  me,        host, -1,   ''
            me@host:~,                false, true,  me,        host, -1,   ''
            me@host:~/a/,             false, true,  me,        host, -1,   a/
            me@host:~a,               false, true,  me,        host, -1,   ~a
            me@corp.org@host:/a:b,    false, true,  me@corp.org, host, -1, /a:b
            me@[::1]:a@[b],           false, true,  me,        ::1,  -1,   a@[b]
            ssh://host,               false, true,  '',        host, -1,   ''
            ssh://host/,              false, true,  '',        host, -1,   /
            SSH://me@host:2222/a%20b, true,  true,  me,        host, 2222, /a%20b
            ssh://[::1]:22/~/a,       false, true,  '',        ::1,  22,   a
            """)
    void aPlaceGoesOverSshOnlyIfItSaysSo(
            String text, boolean shellGiven, boolean ssh, String user, String host, int port, String path)
            throws Exception {
        assertThat(Remote.parse(text, shellGiven))
                .isEqualTo(new Remote(new Remote.Server(host, port, ssh, user), path));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"@host:a", "me@:a", "me@host", "ssh:///a", "ssh://host:x/a", "sieve://host/a", "./me@host:a"})
    void otherFormsAreRefused(String text) {
        assertThatThrownBy(() -> Remote.parse(text, true)).hasMessageContaining("; ");
    }

    @Test
    void theShellIsSplitAsRsyncDoes() throws Exception {
        assertThat(ShellWords.split(" ssh  -o 'A=b c' -i\"it's\" 'a''b' '' c\\d $x"))
                .containsExactly("ssh", "-o", "A=b c", "-iit's", "a'b", "", "c\\d", "$x");
        assertThatThrownBy(() -> ShellWords.split("ssh 'open")).hasMessageContaining("never closed");
        assertThatThrownBy(() -> ShellWords.split(" ")).hasMessageContaining("empty");
    }
}
