package dev.apus.internal.simulation;

import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a batch with a given lane and number has the same content every time. */
final class BatchAudit {
  private final Map<List<Object>, List<Object>> batches = new HashMap<>();

  void observe(LaneMessage.Batch batch) {
    Rows rows = batch.content().rows();
    List<Object> content =
        Arrays.asList(
            Arrays.deepToString(
                new Object[] {
                  rows.values().toList().toArray(),
                  used(rows.keys(), rows),
                  used(rows.times(), rows),
                  rows.late(),
                  rows.positions() == null ? null : rows.positions().partitions(),
                  rows.positions() == null ? null : used(rows.positions().offsets(), rows),
                  rows.ids()
                }),
            batch.content().watermark(),
            batch.content().clock());
    List<Object> first = batches.putIfAbsent(List.of(batch.lane(), batch.number()), content);
    if (first != null && !first.equals(content)) {
      throw new AssertionError(
          "Batch %d of %s was %s and is now %s"
              .formatted(batch.number(), batch.lane(), first, content));
    }
  }

  private static long @Nullable [] used(long @Nullable [] column, Rows rows) {
    return column == null ? null : Arrays.copyOf(column, rows.size());
  }
}
