/** Queries over tables whose rows change and go, on Apus, Flink's planner and Kafka Streams. */
@NullMarked
package dev.apus.benchmarks.tables;

import org.jspecify.annotations.NullMarked;
