package dev.apus.internal.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.JobStatus.Rejection;
import dev.apus.connector.Sink;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.commit.EpochLog;
import dev.apus.internal.commit.Progress;
import dev.apus.internal.commit.VisitProgress;
import dev.apus.internal.graph.Step;
import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.Times;
import dev.apus.internal.step.Causes;
import dev.apus.internal.step.Records;
import dev.apus.internal.store.StateStore;
import java.util.List;

/** A sink that is not fused into the stage that feeds it. Each epoch's record holds its marks. */
final class SinkSubtask extends Origin {
  private final Sink<?, ?> definition;
  private final SinkCommitter committer;
  private final StateStore store;
  private final InputTime time;
  private final Records input;
  private final Causes causes = new Causes();
  private long[] recordedMarks = {};
  private boolean epochIsOpen;
  private long epochOpenedAt;
  private long lingerUntil;

  SinkSubtask(Assignment assignment, Host host, Directive directive) {
    super(assignment, host, directive);
    Step step = assignment.stage().head();
    definition = requireNonNull(step.sink());
    committer = sink.orElseThrow();
    store = assignment.newStore(StateAccess.withoutHandles(step.name(), List.of()), host);
    time = new InputTime(assignment);
    input = Records.ofBatches(step.readsIds());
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
    recordedMarks = intake.taken();
  }

  @Override
  boolean step(long now) {
    int lane = committer.isFull() ? -1 : intake.choose(any -> true);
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
    Content content = intake.take(lane);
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
        || intake.isHurriedBeyond(recordedMarks)
        || committer.isFull()
        || hasCome(lingerUntil, now);
  }

  private void commit(long now) {
    epoch++;
    epochIsOpen = false;
    recordedMarks = intake.taken();
    Progress progress =
        new Progress(
            epoch,
            now,
            recordedMarks,
            time.lanes(),
            time.watermark(),
            List.of(),
            VisitProgress.NONE);
    write(checkpoint(progress), new EpochLog(epoch, distributor.made(), new byte[0]), now);
  }
}
