/** The demonstration that needs no set-up. */
@NullMarked
package dev.sieve.cli.demo;

import org.jspecify.annotations.NullMarked;
