package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.JobStatus.Rejection;
import dev.apus.connector.Sink;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.EpochRecord;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.VisitProgress;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Watermark;
import java.util.List;

/** A sink that is not fused into the stage that feeds it. Each epoch's record holds its marks. */
final class SinkSubtask extends OriginSubtask {
  private final Sink<?, ?> definition;
  private final SinkCommitter committer;
  private final StateStore store;
  private final InputTime time;
  private final RecordColumns input;
  private final RecordMetadata causes = new RecordMetadata();
  private long[] recordedMarks = {};
  private boolean epochIsOpen;
  private long epochOpenedAt;
  private long lingerUntil;

  SinkSubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
    Step step = spec.stage().head();
    definition = requireNonNull(step.sink());
    committer = sink.orElseThrow();
    store = spec.newStore(StateAccess.withoutHandles(step.name(), List.of()), host);
    time = new InputTime(spec);
    input = RecordColumns.ofBatches(step.readsIds());
  }

  @Override
  void closeSteps() {}

  @Override
  StateStore store() {
    return store;
  }

  @Override
  void recover(Commit commit) {
    commit.checkpoint().ifPresent(checkpoint -> time.restore(checkpoint.progress()));
  }

  @Override
  void resume() {
    recordedMarks = laneReceiver.taken();
  }

  @Override
  boolean step(long now) {
    int lane = committer.isFull() ? -1 : laneReceiver.choose(any -> true);
    if (lane >= 0) {
      take(lane, now);
    }
    if (epochIsOpen && isTimeToCommit(lane >= 0, epochOpenedAt, now) && isEpochOver(now)) {
      commit(now);
      return true;
    }
    return lane >= 0;
  }

  @Override
  void committed(Commit commit) {}

  /** With no cells to store as changes, each checkpoint is whole, and a restart reads only one. */
  @Override
  long stateNeedsFrom(long sequence) {
    return sequence;
  }

  @Override
  boolean isSettled() {
    return !epochIsOpen;
  }

  @Override
  List<Rejection> rejections() {
    return List.of();
  }

  @Override
  Watermark watermark() {
    return time.watermark();
  }

  /** Its own work is not held up by being full. */
  @Override
  boolean waitsForReceivers() {
    return false;
  }

  private void take(int lane, long now) {
    BatchContent content = laneReceiver.take(lane);
    Rows rows = content.rows();
    time.set(lane, content.watermark());
    time.advance();
    if (!committer.hasUnstaged()) {
      lingerUntil = rows.size() == 0 ? now : Times.plus(now, definition.linger().toMillis());
    }
    epochOpenedAt = epochIsOpen ? epochOpenedAt : now;
    epochIsOpen = true;
    if (rows.size() > 0) {
      input.addAll(rows, causes.addAll(rows));
      committer.write(input, causes);
      input.clear();
      causes.clear();
    }
  }

  private boolean isEpochOver(long now) {
    return !directive.isRunning()
        || time.watermark().hasEnded()
        || laneReceiver.isHurriedBeyond(recordedMarks)
        || committer.isFull()
        || hasCome(lingerUntil, now);
  }

  private void commit(long now) {
    epoch++;
    epochIsOpen = false;
    recordedMarks = laneReceiver.taken();
    Progress progress =
        new Progress(
            epoch,
            now,
            recordedMarks,
            time.lanes(),
            time.watermark(),
            List.of(),
            VisitProgress.NONE);
    write(checkpoint(progress), new EpochRecord(epoch, laneSender.made(), new byte[0]), now);
  }
}
