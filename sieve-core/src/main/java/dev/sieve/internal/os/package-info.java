/** What the machine offers beyond the JDK. Each part is optional and loads on first use. Internal. */
@NullMarked
package dev.sieve.internal.os;

import org.jspecify.annotations.NullMarked;
