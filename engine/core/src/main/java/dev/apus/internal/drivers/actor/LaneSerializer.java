package dev.apus.internal.drivers.actor;

import dev.apus.ApusException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.execution.commit.StoredBatches;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.Lane;
import dev.apus.internal.sharding.LaneMessage;
import org.jspecify.annotations.Nullable;

/**
 * One subtask's lane messages as bytes, for other nodes. It runs users' codecs, so both ends use it
 * on their subtask's thread. The job and the generation are in the entity's id.
 */
final class LaneSerializer {
  private static final int BATCH = 0;
  private static final int PROBE = 1;
  private static final int MARK = 2;

  private final Plan plan;

  /** A broadcast sends one content on many lanes of an edge, and encodes it once. */
  private @Nullable BatchContent packedContent;

  private int packedEdge;
  private byte[] packedBytes = {};

  LaneSerializer(Plan plan) {
    this.plan = plan;
  }

  RemoteMessage.Packed pack(LaneMessage message) {
    Lane lane = message.lane();
    byte[] content =
        message instanceof LaneMessage.Batch batch
            ? bytesOf(batch.content(), lane.edge())
            : new byte[0];
    Encoder out = new Encoder(content.length + 8 * Long.BYTES);
    out.writeCount(lane.edge());
    out.writeCount(lane.from().subtask());
    out.writeCount(lane.to().subtask());
    out.writeLong(lane.feeder());
    if (message instanceof LaneMessage.Batch batch) {
      out.writeByte(BATCH);
      out.writeLong(batch.number());
      out.writeRaw(content, 0, content.length);
    } else if (message instanceof LaneMessage.Probe probe) {
      out.writeByte(PROBE);
      out.writeLong(probe.floor());
      out.writeLong(probe.wanted());
    } else if (message instanceof LaneMessage.MarkPersisted mark) {
      out.writeByte(MARK);
      out.writeLong(mark.taken());
      out.writeLong(mark.arrived());
      out.writeLong(mark.durable());
      out.writeBoolean(mark.isFirst());
    }
    return new RemoteMessage.Packed(out.toByteArray());
  }

  LaneMessage unpack(RemoteMessage.Packed packed) {
    try {
      Decoder in = new Decoder(packed.bytes());
      LaneMessage message = read(in);
      Damage.expectEnd(in);
      return message;
    } catch (RuntimeException e) {
      throw WireFormat.unreadable(e);
    }
  }

  private LaneMessage read(Decoder in) {
    Edge edge = plan.edges().get(readBelow(plan.edges().size(), in));
    Lane lane =
        new Lane(
            plan.address(edge.from(), readBelow(edge.from().parallelism(), in)),
            plan.address(edge.to(), readBelow(edge.to().parallelism(), in)),
            edge.id(),
            in.readInt());
    if (!plan.has(lane)) {
      throw Damage.at(in, "there is no such lane");
    }
    return switch (in.readByte()) {
      case BATCH ->
          new LaneMessage.Batch(lane, in.readLong(), StoredBatches.readContent(edge.codec(), in));
      case PROBE -> new LaneMessage.Probe(lane, in.readLong(), in.readLong());
      case MARK ->
          new LaneMessage.MarkPersisted(
              lane, in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
      default -> throw Damage.at(in, "the message is of no known kind");
    };
  }

  private static int readBelow(int bound, Decoder in) {
    int index = in.readCount();
    if (index >= bound) {
      throw Damage.at(in, "there is no such lane");
    }
    return index;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing rows would cost more than encoding them.
  private byte[] bytesOf(BatchContent content, int edgeId) {
    if (content != packedContent || edgeId != packedEdge) {
      Edge edge = plan.edges().get(edgeId);
      Encoder out = new Encoder();
      try {
        StoredBatches.writeContent(content, edge.codec(), out);
      } catch (RuntimeException e) {
        throw new ApusException(
            "Step '%s' emitted a record that its codec cannot send to another node: %s"
                .formatted(edge.step().name(), e.getMessage()),
            e);
      }
      packedContent = content;
      packedEdge = edgeId;
      packedBytes = out.toByteArray();
    }
    return packedBytes;
  }
}
