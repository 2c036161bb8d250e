package dev.apus.internal.simulation;

import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
                  rows.keys(),
                  rows.times(),
                  rows.late(),
                  rows.positions() == null ? null : rows.positions().partitions(),
                  rows.positions() == null ? null : rows.positions().offsets(),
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
}
