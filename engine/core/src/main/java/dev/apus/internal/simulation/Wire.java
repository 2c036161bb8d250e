package dev.apus.internal.simulation;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.internal.plan.Edge;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.FlatValues;
import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.text.Shown;

/** Gives a batch's records as another node would see them: encoded, and decoded again. */
final class Wire {
  private Wire() {}

  static LaneMessage.Batch carry(LaneMessage.Batch batch, Plan plan) {
    Edge edge = plan.edges().get(batch.lane().edge());
    Content content = batch.content();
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
        new Content(carried, content.watermark(), content.clock(), content.weight()));
  }

  private static Object carry(Object value, Edge edge) {
    try {
      return edge.codec().fromBytes(edge.codec().toBytes(value));
    } catch (CodecException e) {
      throw new ApusException(
          "Step '%s' emitted %s, which does not pass through its codec. Correct the record or the codec: %s"
              .formatted(edge.step().name(), Shown.of(value), e.getMessage()),
          e);
    }
  }
}
