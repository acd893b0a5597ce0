/** The sending and the receiving pipeline. Neither knows who dialled, or anything of sockets. Internal. */
@NullMarked
package dev.sieve.internal.transfer;

import org.jspecify.annotations.NullMarked;
