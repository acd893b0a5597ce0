/** Who a peer is and whom it trusts: keystores, a small certificate authority, and revocation. */
@NullMarked
package dev.sieve.keys;

import org.jspecify.annotations.NullMarked;
