package dev.apus.internal.subtask;

import dev.apus.ApusException;
import dev.apus.internal.commit.Checkpoint;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.commit.EpochLog;
import dev.apus.internal.commit.Move;
import dev.apus.internal.sharding.Content;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Swift map with state. Each epoch writes only its order, which releases its output. Now and then
 * a cut stores the state, and acknowledges the input. After a restart the subtask loads the last
 * cut, is sent its input again, and follows the order records that name later epochs.
 */
final class SwiftSubtask extends StatefulSubtask {
  /** Under a light load, epochs are many and each is small, and a replay costs by the epoch. */
  private static final int EPOCHS_PER_SMALL_CUT = 32;

  private static final int SMALL_CUT_BYTES = 64 << 10;

  private final List<Move> order = new ArrayList<>();
  private final Deque<EpochLog> epochsToReplay = new ArrayDeque<>();
  private final Deque<Move> movesToReplay = new ArrayDeque<>();

  /** Encoded, and waiting for its output to be acknowledged or for its write to end. */
  private @Nullable Checkpoint cut;

  private boolean cutIsWritten;
  private long writtenCutEpoch;
  private long lastCutEpoch;
  private long[] lastCutMarks = {};
  private long cutDueAt = Long.MAX_VALUE;

  /**
   * Until then no new work is taken, and a cut is hurried, so that a successor has none to replay.
   */
  private long packingUntil;

  private Runnable whenPacked = () -> {};

  SwiftSubtask(Assignment assignment, Host host, Directive directive) {
    super(assignment, host, directive);
  }

  @Override
  public void packUp(long until, Runnable callback) {
    packingUntil = until;
    whenPacked = callback;
  }

  @Override
  void recover(Commit commit) {
    commit.log().ifPresent(epochsToReplay::add);
    commit.checkpoint().ifPresent(checkpoint -> operator.restore(checkpoint.progress()));
    // A cut lands after later order records, so what it covers is told by epoch.
    epochsToReplay.removeIf(log -> log.epoch() <= epoch);
  }

  @Override
  void resume() {
    if (!epochsToReplay.isEmpty() && epochsToReplay.getFirst().epoch() != epoch + 1) {
      throw new ApusException(
          "The journal is damaged: %s lacks the order of epoch %d. Restore the state from a copy."
              .formatted(assignment.address(), epoch + 1));
    }
    writtenCutEpoch = epoch;
    lastCutEpoch = epoch;
    lastCutMarks = intake.taken();
    queries.release(epochsToReplay.isEmpty() ? epoch : epochsToReplay.getLast().epoch());
    operator.open();
  }

  @Override
  boolean step(long now) {
    boolean worked = epochsToReplay.isEmpty() ? moveOn(now) : replay();
    if (epochsToReplay.isEmpty()) {
      answerQueries(now);
    }
    if (cut != null
        && (isPacking(now) || isCutPressing() || intake.isHurriedBeyond(lastCutMarks))) {
      distributor.hurry();
    }
    if (isPacking(now) && cut == null && writtenCutEpoch == epoch && !isEpochOpen()) {
      whenPacked.run();
    }
    boolean mayCommit = isEpochOpen() ? isEpochToEnd(worked, now) : !isWriting();
    return (mayCommit && commit(now)) || worked;
  }

  @Override
  void committed(Commit commit) {
    commit.log().ifPresent(log -> queries.release(log.epoch()));
    if (commit.checkpoint().isPresent()) {
      cut = null;
    }
  }

  @Override
  boolean isReplaying() {
    return !epochsToReplay.isEmpty();
  }

  @Override
  boolean needsLog(long logEpoch, long[] made) {
    return logEpoch > writtenCutEpoch;
  }

  @Override
  boolean isSettled() {
    return epochsToReplay.isEmpty()
        && !isEpochOpen()
        && writtenCutEpoch == epoch
        && !operator.hasUrgentWork();
  }

  private boolean moveOn(long now) {
    // A cut is encoded in one piece, so what it will have to take is bounded.
    boolean awaitsCut = isPacking(now) || store().changedBytes() >= 2 * limits.cutBytes();
    Move move = awaitsCut && !operator.isInTurn() ? null : move(now, distributor::add);
    if (move != null) {
      order.add(move);
    }
    return move != null;
  }

  /** No bound holds a replay back: a receiver may need its output before it can acknowledge any. */
  private boolean replay() {
    if (movesToReplay.isEmpty()) {
      List<Move> moves = Move.orderOf(epochsToReplay.getFirst().content(), inLanes.size());
      if (!operator.canRepeat(moves.get(0)) || isCutToBeTaken()) {
        return false;
      }
      movesToReplay.addAll(moves);
    }
    Move recorded = movesToReplay.getFirst();
    if (!operator.canRepeat(recorded)) {
      return false;
    }
    long[] made = epochsToReplay.getFirst().made();
    boolean isSame = operator.repeat(recorded, (lane, content) -> addUpTo(made, lane, content));
    if (!isSame && !assignment.acceptsLoss()) {
      throw Determinism.violatedBy(assignment);
    }
    movesToReplay.removeFirst();
    if (movesToReplay.isEmpty()) {
      epoch = epochsToReplay.removeFirst().epoch();
      distributor.pad(distributor.made(), made, recorded.clock());
    }

    distributor.release(distributor.made());
    return true;
  }

  /** Changed code, where loss was accepted, must still make exactly the recorded batch numbers. */
  private void addUpTo(long[] made, int lane, Content content) {
    if (distributor.made(lane) < made[lane]) {
      distributor.add(lane, content);
    }
  }

  /** Between the epochs of a replay, a cut that presses is worth the wait for the disk. */
  private boolean isCutToBeTaken() {
    return cut == null && epoch > lastCutEpoch && !operator.isInTurn() && isCutPressing();
  }

  private boolean commit(long now) {
    EpochLog log = null;
    if (isEpochOpen()) {
      log = endEpoch(Move.ORDER.toBytes(order));
      order.clear();
    }
    boolean cutTaken = cut == null && movesToReplay.isEmpty() && isCutDue(now);
    if (cutTaken) {
      cut = checkpoint(operator.progress());
      cutIsWritten = false;
      lastCutEpoch = epoch;
      lastCutMarks = cut.progress().marks();
      cutDueAt = Long.MAX_VALUE;
    }
    // Once the cut is durable the input is gone, and with it the only way to make the output again.
    Checkpoint ripe =
        cut != null && !cutIsWritten && distributor.hasAcknowledged(cut.made()) ? cut : null;
    if (ripe != null) {
      cutIsWritten = true;
      writtenCutEpoch = ripe.epoch();
    }
    if (ripe != null || log != null) {
      write(ripe, log, now);
    }
    return cutTaken || log != null;
  }

  private boolean isCutDue(long now) {
    if (epoch == lastCutEpoch || operator.isInTurn()) {
      return false;
    }
    cutDueAt = Math.min(cutDueAt, now + limits.cutMillis());
    return !directive.isRunning()
        || operator.hasEnded()
        || isPacking(now)
        || isCutPressing()
        || intake.isHurriedBeyond(lastCutMarks)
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
