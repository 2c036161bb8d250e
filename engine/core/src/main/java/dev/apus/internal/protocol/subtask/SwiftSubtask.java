package dev.apus.internal.protocol.subtask;

import dev.apus.ApusException;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.EpochRecord;
import dev.apus.internal.execution.commit.WorkUnit;
import dev.apus.internal.sharding.BatchContent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Swift map with state. Each epoch writes only the sequence of its work, which releases its
 * output. Now and then a cut stores the state, and acknowledges the input. After a restart the
 * subtask loads the last cut, is sent its input again, and follows the epoch records that name
 * later epochs.
 */
final class SwiftSubtask extends StatefulSubtask {
  /** Under a light load, epochs are many and each is small, and a replay costs by the epoch. */
  private static final int EPOCHS_PER_SMALL_CUT = 32;

  private static final int SMALL_CUT_BYTES = 64 << 10;

  private final List<WorkUnit> order = new ArrayList<>();
  private final Deque<EpochRecord> epochsToReplay = new ArrayDeque<>();
  private final Deque<WorkUnit> unitsToReplay = new ArrayDeque<>();

  /** Encoded, and waiting for its output to be acknowledged or for its write to end. */
  private @Nullable Checkpoint cut;

  private boolean cutIsWritten;
  private boolean hasEpochDiffered;
  private long writtenCutEpoch;
  private long lastCutEpoch;
  private long[] lastCutMarks = {};
  private long cutDueAt = Long.MAX_VALUE;

  /**
   * Until then no new work is taken, and a cut is hurried, so that a successor has none to replay.
   */
  private long packingUntil;

  private Runnable whenReady = () -> {};

  SwiftSubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
  }

  @Override
  public void prepareHandOver(long until, Runnable callback) {
    packingUntil = until;
    whenReady = callback;
  }

  @Override
  void recover(Commit commit) {
    commit.epoch().ifPresent(epochsToReplay::add);
    commit.checkpoint().ifPresent(checkpoint -> operator.restore(checkpoint.progress()));
    // A cut lands after later epoch records, so what it covers is told by epoch.
    epochsToReplay.removeIf(epochRecord -> epochRecord.epoch() <= epoch);
  }

  @Override
  void resume() {
    if (!epochsToReplay.isEmpty() && epochsToReplay.getFirst().epoch() != epoch + 1) {
      throw new ApusException(
          "The journal is damaged: %s lacks the order of epoch %d. Restore the state from a copy."
              .formatted(spec.address(), epoch + 1));
    }
    writtenCutEpoch = epoch;
    lastCutEpoch = epoch;
    lastCutMarks = laneReceiver.taken();
    queries.release(epochsToReplay.isEmpty() ? epoch : epochsToReplay.getLast().epoch());
    if (isReplaying() && spec.waiver().needsAccount()) {
      operator.showInputTo(affected);
    }
    operator.open();
  }

  @Override
  boolean step(long now) {
    boolean worked = epochsToReplay.isEmpty() ? moveOn(now) : replay();
    if (epochsToReplay.isEmpty()) {
      answerQueries(now);
    }
    if (cut != null
        && (isPacking(now)
            || isCutPressing()
            || hasUncommittedEdit()
            || laneReceiver.isHurried())) {
      laneSender.hurry();
    }
    if (isPacking(now) && cut == null && writtenCutEpoch == epoch && !isEpochOpen()) {
      whenReady.run();
    }
    boolean mayCommit = isEpochOpen() ? isEpochToEnd(worked, now) : !isWriting();
    return (mayCommit && commit(now)) || worked;
  }

  @Override
  void committed(Commit commit) {
    commit.epoch().ifPresent(epochRecord -> queries.release(epochRecord.epoch()));
    if (commit.checkpoint().isPresent()) {
      cut = null;
    }
  }

  @Override
  boolean isReplaying() {
    return !epochsToReplay.isEmpty();
  }

  @Override
  boolean needsRecordOf(long recorded, long[] made) {
    return recorded > writtenCutEpoch;
  }

  @Override
  boolean isSettled() {
    return epochsToReplay.isEmpty()
        && !isEpochOpen()
        && writtenCutEpoch == epoch
        && !operator.hasUrgentWork(directive);
  }

  private boolean moveOn(long now) {
    // A cut is encoded in one piece, so what it will have to take is bounded.
    boolean awaitsCut = isPacking(now) || store().changedBytes() >= 2 * limits.cutBytes();
    WorkUnit unit = awaitsCut && !operator.isInTurn() ? null : unit(now, laneSender::add);
    if (unit != null) {
      order.add(unit);
    }
    return unit != null;
  }

  /** No bound holds a replay back: a receiver may need its output before it can acknowledge any. */
  private boolean replay() {
    if (unitsToReplay.isEmpty()) {
      List<WorkUnit> units =
          WorkUnit.sequenceOf(epochsToReplay.getFirst().content(), inLanes.size());
      if (!operator.canRepeat(units.get(0), directive) || isCutToBeTaken()) {
        return false;
      }
      unitsToReplay.addAll(units);
    }
    WorkUnit recorded = unitsToReplay.getFirst();
    if (!operator.canRepeat(recorded, directive)) {
      return false;
    }
    long[] made = epochsToReplay.getFirst().made();
    boolean isSame =
        operator.repeat(recorded, directive, (lane, content) -> addUpTo(made, lane, content));
    if (!isSame && !spec.waiver().acceptsLoss()) {
      throw ReplayMismatch.violatedBy(spec);
    }
    // Other output moves the later batches of the epoch to other numbers.
    hasEpochDiffered |= !isSame && !outLanes.isEmpty();
    affected.endUnit(!isSame || hasEpochDiffered);
    unitsToReplay.removeFirst();
    if (unitsToReplay.isEmpty()) {
      epoch = epochsToReplay.removeFirst().epoch();
      hasEpochDiffered = false;
      laneSender.pad(laneSender.made(), made, recorded.clock());
    }

    if (epochsToReplay.isEmpty()) {
      operator.showInputTo(null);
    }
    laneSender.release(laneSender.made());
    return true;
  }

  /** Changed code, where loss was accepted, must still make exactly the recorded batch numbers. */
  private void addUpTo(long[] made, int lane, BatchContent content) {
    if (laneSender.made(lane) < made[lane]) {
      laneSender.add(lane, content);
    }
  }

  /** Between the epochs of a replay, a cut that presses is worth the wait for the disk. */
  private boolean isCutToBeTaken() {
    return cut == null && epoch > lastCutEpoch && !operator.isInTurn() && isCutPressing();
  }

  private boolean commit(long now) {
    EpochRecord epochRecord = null;
    if (isEpochOpen()) {
      epochRecord = endEpoch(WorkUnit.SEQUENCE.toBytes(order));
      order.clear();
    }
    boolean cutTaken = cut == null && unitsToReplay.isEmpty() && isCutDue(now);
    if (cutTaken) {
      cut = checkpoint(operator.progress());
      cutIsWritten = false;
      lastCutEpoch = epoch;
      lastCutMarks = cut.progress().marks();
      cutDueAt = Long.MAX_VALUE;
    }
    // Once the cut is durable the input is gone, and with it the only way to make the output again.
    Checkpoint ripe =
        cut != null && !cutIsWritten && laneSender.hasAcknowledged(cut.made()) ? cut : null;
    if (ripe != null) {
      cutIsWritten = true;
      writtenCutEpoch = ripe.epoch();
    }
    if (ripe != null || epochRecord != null) {
      write(ripe, epochRecord, now);
    }
    return cutTaken || epochRecord != null;
  }

  private boolean isCutDue(long now) {
    if (epoch == lastCutEpoch || operator.isInTurn()) {
      return false;
    }
    cutDueAt = Math.min(cutDueAt, now + limits.cutMillis());
    return !directive.isRunning()
        || operator.hasEnded()
        || hasUncommittedEdit()
        || isPacking(now)
        || isCutPressing()
        || laneReceiver.isHurriedBeyond(lastCutMarks)
        || (epoch - lastCutEpoch >= EPOCHS_PER_SMALL_CUT
            && store().changedBytes() <= SMALL_CUT_BYTES)
        || hasCome(cutDueAt, now);
  }

  private boolean isPacking(long now) {
    return !hasCome(packingUntil, now);
  }

  private boolean isCutPressing() {
    return store().changedBytes() >= limits.cutBytes() || store().isCleaningOverdue();
  }
}
