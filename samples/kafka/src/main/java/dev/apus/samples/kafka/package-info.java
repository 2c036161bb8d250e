/** A sample job from Kafka to PostgreSQL. */
@NullMarked
package dev.apus.samples.kafka;

import org.jspecify.annotations.NullMarked;
