/** Options and converters that several commands share. */
@NullMarked
package dev.sieve.cli.options;

import org.jspecify.annotations.NullMarked;
