package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.SourceContext;
import dev.apus.internal.execution.column.Loops;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.failure.CallCount;
import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.model.graph.OrderPreservingSink;
import dev.apus.internal.model.graph.Step;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands records to a sink's writer, and tells it what is known of the current one. */
public final class SinkCalls {
  private final SubtaskThread thread;
  private final CallCount returns;
  private final Codec<Object> codec;
  private final boolean readsIds;
  private final boolean readsPositions;
  private final boolean keepsPartitions;

  /** Other steps may be given the same objects. */
  private final boolean copies;

  private @Nullable Loops loops;
  private OrderPreservingSink.@Nullable PartitionAwareWriter keeper;
  private RecordColumns records = RecordColumns.ofBatches(false);
  private RecordMetadata causes = new RecordMetadata();
  private int row;

  public SinkCalls(Step step, SubtaskThread thread) {
    this.thread = thread;
    returns = thread.returns();
    codec = step.inputs().get(0).codec();
    copies = !codec.isImmutable();
    readsIds = step.readsIds();
    readsPositions = requireNonNull(step.sink()).readsPositions();
    keepsPartitions = step.sink() instanceof OrderPreservingSink sink && sink.keepsPartitions();
  }

  /** Says which writer the next records are for. */
  public void writeTo(SinkWriter<Object, Object> writer) {
    keeper = keepsPartitions ? (OrderPreservingSink.PartitionAwareWriter) writer : null;
    loops = new Loops(WriterLoop.class, writer, this, writer);
  }

  public void writeAll(RecordColumns all, RecordMetadata causesOfAll) throws Exception {
    records = all;
    causes = causesOfAll;
    requireNonNull(loops).run(all, 0, all.size);
  }

  /** Null if the sink has not asked for ids, or no record is being written. */
  public @Nullable String id() {
    return readsIds && row < records.size ? records.id(row) : null;
  }

  public Optional<SinkContext.Position> position() {
    if (!readsPositions || row >= records.size || partition().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new SinkContext.Position(
            SourceContext.labelOf(partition()), causes.positions.offset(records.causes[row])));
  }

  /** Returns what the writer is to be given. */
  Object begin(int index, Object value) {
    row = index;
    if (keeper != null) {
      keeper.comesFrom(partition());
    }
    return copies ? codec.copy(value) : value;
  }

  void end() {
    returns.increment();
    if (thread.isInterrupted()) {
      thread.afterCall();
    }
  }

  private String partition() {
    return causes.positions.partition(records.causes[row]);
  }
}
