/** Rules about content: detectors, keywords, patterns and prose. */
@NullMarked
package dev.sieve.policy.internal.find;

import org.jspecify.annotations.NullMarked;
