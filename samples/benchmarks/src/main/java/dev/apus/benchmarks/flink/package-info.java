/** The jobs on a tuned Flink mini-cluster. */
@NullMarked
package dev.apus.benchmarks.flink;

import org.jspecify.annotations.NullMarked;
