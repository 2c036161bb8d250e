/** Three small programs on Apus, Jet and Kafka Streams, whose lengths are compared. */
@NullMarked
package dev.apus.benchmarks.lengths;

import org.jspecify.annotations.NullMarked;
