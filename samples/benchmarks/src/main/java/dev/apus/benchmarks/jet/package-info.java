/** The cases' jobs on Hazelcast Jet. */
@NullMarked
package dev.apus.benchmarks.jet;

import org.jspecify.annotations.NullMarked;
