/** What an edge pays to transform content, after Wiersma (2017). The paper's forms are unsafe, and exist only here. */
@NullMarked
package dev.sieve.bench.edge;

import org.jspecify.annotations.NullMarked;
