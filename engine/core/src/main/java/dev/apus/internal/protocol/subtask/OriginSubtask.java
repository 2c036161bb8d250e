package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.commit.EpochRecord;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.SinkState;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A subtask with a ledger. It is given its claim, then the ledger's records, and then writes one
 * record at a time. This class keeps the rule that all kinds share: batches are released, marks
 * raised and results published only here, when the record that covers them is durable.
 */
public abstract class OriginSubtask extends Subtask {
  /** How long acknowledgements may wait for a record that has to be written anyway. */
  private static final long IDLE_RECORD_MILLIS = 1000;

  private static final long BUSY_EPOCH_MILLIS = 20;

  /** An epoch's record, for as long as the ledger has to keep it. */
  private record Retained(long sequence, long epoch, long[] made) {}

  /** The last epoch that has ended. */
  long epoch;

  final Optional<SinkCommitter> sink;

  final AffectedInput affected;

  private final Deque<Retained> retained = new ArrayDeque<>();
  private final HistoryRetention history;
  private final LaneBudget laneBudget;

  private long nextSequence;
  private boolean recovered;
  private @Nullable Commit inFlight;
  private Commit.Totals totals = Commit.Totals.NONE;
  private long[] recoveredMade;
  private long[] recordedFloors;
  private long[] checkpointMade;
  private long lastWriteAt;

  /** Whether the last record has an epoch or staged results, which a later one can do without. */
  private boolean lastIsToBeFollowed;

  private boolean sealed;
  private @Nullable String suspicion;
  private boolean confirmingSuspicion;

  OriginSubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
    history = HistoryRetention.of(spec);
    laneBudget = new LaneBudget(limits);
    affected = new AffectedInput(spec);
    sink = spec.stage().sink().map(step -> new SinkCommitter(spec, step, host, counters));
    recoveredMade = new long[outLanes.size()];
    recordedFloors = recoveredMade;
    checkpointMade = recoveredMade;
  }

  abstract StateStore store();

  abstract void closeSteps();

  abstract Watermark watermark();

  /** Takes in what only this kind reads from a record. Records come oldest first. */
  abstract void recover(Commit commit);

  /** Called once, when the ledger has been read and the lanes have their numbers. */
  abstract void resume();

  /** Does at most one unit of work, and calls {@link #write} if that is due and possible. */
  abstract boolean step(long now);

  abstract void committed(Commit commit);

  /** Whether all that has been taken is in a durable checkpoint, with no work pending. */
  abstract boolean isSettled();

  /** Whether the ledger must keep an epoch's record, once the record being written is durable. */
  boolean needsRecordOf(long recorded, long[] made) {
    return !laneSender.hasAcknowledged(made);
  }

  /** The first record that the state needs, once it has a checkpoint in this record. */
  long stateNeedsFrom(long sequence) {
    return store().keepFrom();
  }

  /** Whether it is doing recorded work again, which needs no sink, and which queries wait for. */
  boolean isReplaying() {
    return false;
  }

  /** How long an epoch goes on while there is more to do. */
  long busyEpochMillis(long now) {
    return BUSY_EPOCH_MILLIS;
  }

  /** About how much heap it keeps for working on its input. */
  long bufferedBytes() {
    return 0;
  }

  /** Whether only an acknowledgement frees a batch, so that it helps to hurry its receiver. */
  boolean keepsWhatIsTaken() {
    return true;
  }

  public final void claimed(long sequence) {
    nextSequence = sequence + 1;
  }

  public final void read(List<LedgerRecord> records, boolean last, long now) {
    for (LedgerRecord record : records) {
      Commit commit = Commit.fromBytes(record.payload());
      commit.checkLanes(inLanes.size(), outLanes.size());
      commit.checkpoint().ifPresent(checkpoint -> restore(checkpoint, record.sequence()));
      commit
          .epoch()
          .ifPresent(
              epochRecord ->
                  retained.add(
                      new Retained(record.sequence(), epochRecord.epoch(), epochRecord.made())));

      commit.epoch().ifPresent(epochRecord -> recoveredMade = epochRecord.made());
      note(commit, record.payload().length);
      recover(commit);
      sink.ifPresent(committer -> committer.recover(commit));
      // With history retained, the ledger has far more epochs than are of any use.
      while (!retained.isEmpty()
          && retained.getFirst().epoch <= epoch
          && isCovered(retained.getFirst().made, recordedFloors)) {
        retained.removeFirst();
      }
    }
    if (last) {
      // The last epoch's record may have been cleaned away, but then a checkpoint covers it.
      recoveredMade = isCovered(recoveredMade, checkpointMade) ? checkpointMade : recoveredMade;
      laneSender.resume(checkpointMade, recordedFloors);
      recovered = true;
      lastWriteAt = now;
      reportRecovery();
      sink.ifPresent(committer -> committer.resume(nextSequence - 1));
      resume();
    }
  }

  public final void appended(long now) {
    if (confirmingSuspicion) {
      throw new ApusException(
          "The journal is damaged: "
              + suspicion
              + ". Restore the state from a copy, or start the job anew.");
    }
    Commit commit = requireNonNull(inFlight);
    inFlight = null;
    stopwatch.committedAfter(now - lastWriteAt);
    commit.epoch().ifPresent(epochRecord -> laneSender.release(epochRecord.made()));
    commit
        .checkpoint()
        .ifPresent(checkpoint -> laneReceiver.markDurable(checkpoint.progress().marks()));
    commit.checkpoint().ifPresent(this::noteEditsIn);
    committed(commit);
    sink.ifPresent(
        committer -> {
          // Publishing may take long, and nobody else need wait for it.
          sendWhatIsDue(now);
          committer.committed(nextSequence - 1);
        });
    if (isSinkDown()) {
      noteWaiting();
    } else if (commit.epoch().isPresent()) {
      noteProgress();
    }
  }

  @Override
  public final void close() {
    laneBudget.close();
    try {
      closeSteps();
    } finally {
      sink.ifPresent(SinkCommitter::close);
    }
  }

  @Override
  final Counts counts() {
    return sink.map(committer -> committer.published(counters.counts()))
        .orElseGet(counters::counts);
  }

  @Override
  final boolean isIdle() {
    return !isWriting() && isSettled() && !isSinkDown();
  }

  @Override
  final boolean isReady() {
    return recovered;
  }

  @Override
  final boolean advance(long now) {
    if (suspicion != null) {
      // If another incarnation has taken over, this write fails and nothing is wrong after all.
      if (!isWriting()) {
        write(null, null, now);
        confirmingSuspicion = true;
      }
      return false;
    }
    if (isSinkDown() && !isWriting() && !isReplaying() && triesSink(sink.orElseThrow(), now)) {
      return true;
    }
    if (!outLanes.isEmpty() || !inLanes.isEmpty()) {
      laneBudget.note(laneSender.weight(), bufferedBytes());
    }
    boolean worked = step(now);
    if (!worked && !isWriting() && !isSinkDown() && isBareRecordDue(now)) {
      write(null, null, now);
    }
    return worked;
  }

  @Override
  final void probed(int lane, LaneMessage.Probe probe) {
    if (probe.floor() > laneReceiver.durable(lane)) {
      suspicion =
          "%s acknowledged batch %d from %s, but its ledger ends at batch %d"
              .formatted(
                  spec.address(), probe.floor(), probe.lane().from(), laneReceiver.durable(lane));
    }
  }

  @Override
  final void marked(int lane, LaneMessage.MarkPersisted mark, long now) {
    // What was made since the start does not count: it may be standing in for what was lost.
    if (mark.taken() > Math.max(recoveredMade[lane], laneSender.highestSent(lane))) {
      suspicion =
          "%s has taken batch %d from %s, whose ledger ends at batch %d"
              .formatted(mark.lane().to(), mark.taken(), spec.address(), recoveredMade[lane]);
    } else {
      laneSender.hear(mark, now);
    }
  }

  @Override
  final boolean isQuiet() {
    return isDone() && sealed && Arrays.equals(laneSender.floors(), recordedFloors);
  }

  @Override
  final Gauges gauges() {
    return new Gauges(
        stopwatch.lap(),
        unacknowledgedBatches(),
        watermark(),
        totals,
        store().weight(),
        host.entities().live());
  }

  @Override
  boolean waitsForReceivers() {
    return laneSender.weight() >= laneBudget.limit()
        || laneSender.isBackedUp()
        || isSinkFull()
        || isSinkDown();
  }

  final boolean isSinkFull() {
    return sink.isPresent() && sink.get().isFull();
  }

  final StepChain newChain() {
    return new StepChain(
        spec.plan(),
        spec.stage(),
        spec.newWorkContext(host),
        (records, causes) -> sink.orElseThrow().write(records, causes));
  }

  final boolean isWriting() {
    return inFlight != null;
  }

  /**
   * Whether to end an epoch now. Under load a commit costs about as much as a unit of work, so the
   * epoch goes on for a while if there is more to do.
   */
  final boolean isTimeToCommit(boolean hasMoreWork, long openedAt, long now) {
    return !isWriting()
        && (!hasMoreWork
            || hasCome(openedAt + Math.min(busyEpochMillis(now), limits.epochMillis()), now));
  }

  /** Whether new work must wait. Receivers are hurried well before it comes to that. */
  final boolean isBlocked() {
    if (keepsWhatIsTaken() && laneSender.weight() >= laneBudget.limit() / 2) {
      laneSender.hurry();
    }
    return waitsForReceivers();
  }

  final Checkpoint checkpoint(Progress progress) {
    return new Checkpoint(
        epoch, laneSender.made(), progress, counters.counts(), store().takeChanges());
  }

  final void write(@Nullable Checkpoint checkpoint, @Nullable EpochRecord epochRecord, long now) {
    if (epochRecord != null) {
      sink.ifPresent(committer -> committer.stage(epochRecord.epoch()));
    }
    write(checkpoint, epochRecord, sink.map(SinkCommitter::state), now);
  }

  private void write(
      @Nullable Checkpoint checkpoint,
      @Nullable EpochRecord epochRecord,
      Optional<SinkState> sinkState,
      long now) {
    long sequence = nextSequence++;
    Commit commit =
        new Commit(
            laneSender.floors(),
            totals,
            Optional.ofNullable(checkpoint),
            Optional.ofNullable(epochRecord),
            sinkState,
            affected.take());
    byte[] payload = commit.toBytes();
    if (checkpoint != null) {
      store().written(checkpoint.changes(), sequence);
      history.note(checkpoint.progress().clock(), stateNeedsFrom(sequence));
    }
    if (epochRecord != null) {
      retained.add(new Retained(sequence, epochRecord.epoch(), epochRecord.made()));
    }
    while (!retained.isEmpty()
        && !needsRecordOf(retained.getFirst().epoch, retained.getFirst().made)) {
      retained.removeFirst();
    }

    note(commit, payload.length);
    inFlight = commit;
    lastWriteAt = now;
    sealed = checkpoint == null && !lastIsToBeFollowed && directive.confirm();
    long keepFrom =
        Math.min(
            history.keepFrom(now), retained.isEmpty() ? sequence : retained.getFirst().sequence);
    // The migration that follows a waived replay has yet to collect what that affected.
    host.append(payload, spec.waiver().needsAccount() ? 0 : keepFrom, sealed);
  }

  /** Whether every lane's number here is at most that of a record's floors. */
  static boolean isCovered(long[] made, long[] floors) {
    return IntStream.range(0, made.length).allMatch(lane -> made[lane] <= floors[lane]);
  }

  private void restore(Checkpoint checkpoint, long sequence) {
    store().recover(checkpoint.changes(), sequence);
    history.note(checkpoint.progress().clock(), stateNeedsFrom(sequence));
    counters.restore(checkpoint.counts());
    noteEditsIn(checkpoint);
    epoch = checkpoint.epoch();
    if (checkpoint.epoch() > 0) {
      checkpointMade = checkpoint.made();
      laneReceiver.markDurable(checkpoint.progress().marks());
    }
  }

  private void note(Commit commit, int bytes) {
    totals = commit.totalsAfter(bytes);
    store()
        .earnCleaning(bytes - commit.checkpoint().map(c -> c.changes().cells().length).orElse(0));
    lastIsToBeFollowed =
        commit.epoch().isPresent()
            || commit
                .sink()
                .map(epochRecord -> epochRecord.unpublished().isPresent())
                .orElse(sink.isPresent());
    if (commit.floors().length > 0) {
      recordedFloors = commit.floors();
    }
  }

  /**
   * A record with only the floors lets the ledger forget, and a restart go on without its input. A
   * drain ends with one, which also syncs the journal's high-water mark. An idle subtask writes one
   * to let expired history go.
   */
  private boolean isBareRecordDue(long now) {
    boolean outdated = lastIsToBeFollowed || !Arrays.equals(laneSender.floors(), recordedFloors);
    if (directive.confirm()) {
      return (outdated || !sealed) && isDone();
    }
    long dueAt = lastWriteAt + IDLE_RECORD_MILLIS;
    return hasCome(outdated ? dueAt : Math.max(dueAt, history.nextReleaseAt()), now);
  }

  private boolean isDone() {
    return isIdle() && laneSender.hasAcknowledged(laneSender.made());
  }

  /** Returns whether it was time for a step towards a new writer. */
  private boolean triesSink(SinkCommitter committer, long now) {
    if (!hasCome(committer.reopenAt(now), now)) {
      return false;
    }
    if (committer.hasNewClaim()) {
      committer.tryToOpen(now);
    } else {
      // This may go on for hours, so what is staged is not repeated.
      write(null, null, Optional.empty(), now);
    }
    return true;
  }

  private boolean isSinkDown() {
    return sink.isPresent() && !sink.get().isOpen();
  }
}
