/** The cases on Kafka Streams. */
@NullMarked
package dev.apus.benchmarks.streams;

import org.jspecify.annotations.NullMarked;
