/** What signals do to a command that is at work. */
@NullMarked
package dev.sieve.cli.process;

import org.jspecify.annotations.NullMarked;
