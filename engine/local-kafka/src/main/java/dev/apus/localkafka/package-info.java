/** A real Kafka broker for tests and benchmarks. */
@NullMarked
package dev.apus.localkafka;

import org.jspecify.annotations.NullMarked;
