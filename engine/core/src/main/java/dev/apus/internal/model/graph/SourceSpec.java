package dev.apus.internal.model.graph;

import dev.apus.connector.Source;
import dev.apus.time.Watermarks;
import org.jspecify.annotations.Nullable;

/**
 * How a source step reads.
 *
 * @param rate records a second over all subtasks, or infinity
 * @param verbatim whether the step emits what is read as it is, so that its code can be skipped
 */
public record SourceSpec(
    Source<Object, Object> source,
    @Nullable Watermarks<Object> watermarks,
    double rate,
    boolean verbatim) {
  boolean mayFallIdle() {
    return !source.isBounded()
        && watermarks != null
        && (watermarks.idleTimeout().isPresent() || watermarks.quietPeriod().isPresent());
  }
}
