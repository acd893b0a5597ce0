/** The ciphers of encrypted disks beside the vault's. They authenticate nothing, so they exist only here. */
@NullMarked
package dev.sieve.bench.ciphers;

import org.jspecify.annotations.NullMarked;
