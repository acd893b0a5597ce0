/** The header, keys and armour of age v1, as c2sp.org/age specifies them. */
@NullMarked
package dev.sieve.vault.internal.age;

import org.jspecify.annotations.NullMarked;
