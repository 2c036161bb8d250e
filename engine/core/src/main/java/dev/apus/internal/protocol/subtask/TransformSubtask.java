package dev.apus.internal.protocol.subtask;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.EpochRecord;
import dev.apus.internal.execution.commit.StoredBatches;
import dev.apus.internal.sharding.BatchContent;
import java.util.ArrayDeque;
import java.util.Deque;

/** A Transform. Each epoch is one record, with its changed state, its marks and its output. */
final class TransformSubtask extends StatefulSubtask {
  private final Deque<EpochRecord> unacknowledged = new ArrayDeque<>();
  private final Encoder output = new Encoder();

  TransformSubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
  }

  @Override
  void recover(Commit commit) {
    commit.checkpoint().ifPresent(checkpoint -> operator.restore(checkpoint.progress()));
    commit.epoch().ifPresent(unacknowledged::add);
    while (!unacknowledged.isEmpty()
        && isCovered(unacknowledged.getFirst().made(), commit.floors())) {
      unacknowledged.removeFirst();
    }
  }

  @Override
  void resume() {
    unacknowledged.forEach(
        epochRecord -> StoredBatches.read(epochRecord.content(), this::codecOf, this::sendAgain));
    unacknowledged.clear();
    queries.release(epoch);
    operator.open();
  }

  @Override
  boolean step(long now) {
    boolean isFull = isEpochOpen() && output.size() + store().changedBytes() >= limits.epochBytes();
    // A call may take any time, in which the sink should hold no transaction open.
    boolean isPublishing = sink.filter(SinkCommitter::hasUnpublished).isPresent();
    boolean moved = !isFull && !isPublishing && unit(now, this::keep) != null;
    answerQueries(now);
    if (isEpochToEnd(moved, now)) {
      EpochRecord epochRecord = endEpoch(output.toByteArray());
      output.reset();
      write(checkpoint(operator.progress()), epochRecord, now);
      return true;
    }
    return moved;
  }

  @Override
  void committed(Commit commit) {
    commit.epoch().ifPresent(epochRecord -> queries.release(epochRecord.epoch()));
  }

  @Override
  boolean isSettled() {
    return !isEpochOpen() && !operator.hasUrgentWork(directive);
  }

  private void sendAgain(int lane, long number, BatchContent content) {
    laneSender.put(lane, number, content);
    if (spec.waiver().feedsChangedRelay()) {
      affected.addRows(content.rows());
      affected.endUnit(/* differs= */ false);
    }
  }

  private void keep(int lane, BatchContent content) {
    long number = laneSender.add(lane, content);
    try {
      StoredBatches.write(lane, number, content, codecOf(lane), output);
    } catch (CodecException e) {
      throw new ApusException(
          "Step '"
              + spec.stage().name()
              + "' emitted a value that its codec cannot store: "
              + e.getMessage(),
          e);
    }
  }

  private Codec<Object> codecOf(int lane) {
    return edgeOf(outLanes.get(lane)).codec();
  }
}
