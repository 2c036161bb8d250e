package dev.apus.internal.simulation;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.execution.column.FlatValues;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Rows;

/** Gives a batch's records as another node would see them: encoded, and decoded again. */
final class Wire {
  private Wire() {}

  static LaneMessage.Batch carry(LaneMessage.Batch batch, Plan plan) {
    Edge edge = plan.edges().get(batch.lane().edge());
    BatchContent content = batch.content();
    Rows rows = content.rows();
    Object[] values = rows.values().toList().stream().map(value -> carry(value, edge)).toArray();
    Rows carried =
        new Rows(
            FlatValues.of(FlatLayout.of(edge.codec()), values),
            rows.keys(),
            rows.longKeys(),
            rows.times(),
            rows.late(),
            rows.positions(),
            rows.ids());
    return new LaneMessage.Batch(
        batch.lane(),
        batch.number(),
        new BatchContent(carried, content.watermark(), content.clock(), content.weight()));
  }

  private static Object carry(Object value, Edge edge) {
    try {
      return edge.codec().fromBytes(edge.codec().toBytes(value));
    } catch (CodecException e) {
      throw new ApusException(
          "Step '%s' emitted %s, which does not pass through its codec. Correct the record or the codec: %s"
              .formatted(edge.step().name(), Display.of(value), e.getMessage()),
          e);
    }
  }
}
