/** Kafka as a source and as an exactly-once sink. */
@NullMarked
package dev.apus.kafka;

import org.jspecify.annotations.NullMarked;
