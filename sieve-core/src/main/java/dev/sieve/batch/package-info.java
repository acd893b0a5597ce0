/** When waiting files leave: the rules that the watcher follows and the simulator studies. */
@NullMarked
package dev.sieve.batch;

import org.jspecify.annotations.NullMarked;
