/** What the commands print. */
@NullMarked
package dev.sieve.cli.output;

import org.jspecify.annotations.NullMarked;
