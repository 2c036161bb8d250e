package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.JobStatus.Rejection;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.commit.EpochRecord;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.SourceRead;
import dev.apus.internal.execution.commit.VisitProgress;
import dev.apus.internal.execution.commit.WorkDigest;
import dev.apus.internal.execution.source.Partition;
import dev.apus.internal.execution.source.Partitions;
import dev.apus.internal.execution.source.ReadRunner;
import dev.apus.internal.execution.source.ReaderContext;
import dev.apus.internal.execution.source.Throttle;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.step.RecentDeadLetters;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.model.graph.PartitionState;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.Watermark;
import dev.apus.state.MapState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A Swift ordered source. Each epoch records the ranges that were read, never the records. A batch
 * that a receiver has taken is forgotten, and is read again if the receiver turns out to need it. A
 * source with no lane is never read again behind a commit, and records only its positions.
 */
final class SourceSubtask extends OriginSubtask {
  private static final int BACKLOG_PER_EPOCH = 10;

  private final SourceSpec reading;
  private final StateStore store;
  private final ReaderContext context;
  private final Partitions partitions;
  private final ReadRunner reads;
  private final Releases releases;
  private final Throttle throttle;
  private final RecentDeadLetters rejections;

  private final boolean forgets;

  private final Deque<SourceRead> unacknowledged = new ArrayDeque<>();
  private final List<SourceRead> open = new ArrayList<>();
  private Watermark watermark = Watermark.START;
  private long units;
  private long clock;
  private long epochOpenedAt;
  private long durableEpoch;

  /** Since when a source with no lane to keep busy has always had more to read. */
  private long behindSince = Long.MAX_VALUE;

  /** The epoch that holds the last read that catching up asked for. */
  private long caughtUpIn = Long.MAX_VALUE;

  SourceSubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
    Step step = spec.stage().head();
    reading = requireNonNull(step.reading());
    StateAccess access = new StateAccess(new StateRegistry(step.name()), () -> 0);
    MapState<String, PartitionState> stored =
        access.registerMap(step.states().get(0), Codec.STRING);
    MapState<String, Long> goneSince = access.registerMap(step.states().get(1), Codec.STRING);
    store = spec.newStore(access, host);

    context =
        new ReaderContext(
            spec.plan().graph(),
            step,
            spec.subtask(),
            spec.stage().parallelism(),
            spec.assignment(),
            spec.edition(),
            stored,
            goneSince);
    Source<Object, Object> source = reading.source().forSubtask(context);
    StepChain chain = newChain();
    chain.digestValuesOfFused(spec.plan().graph());
    rejections = chain.rejections();
    reads =
        new ReadRunner(
            step,
            source,
            chain,
            limits.unitRows(),
            () -> !isSinkFull(),
            limits.heldBytes() / (outLanes.isEmpty() ? 2 : 2L * limits.credit()),
            spec.trustedAheadMillis());
    partitions = new Partitions(context, source, access, reads::forget);
    releases =
        new Releases(
            reads::release,
            source.keepsWhatIsReleased() ? () -> Long.MAX_VALUE : host::oldestBackup);
    throttle = new Throttle(reading.rate(), reads.mostRows(), limits.epochMillis());
    forgets = spec.plan().forgetsWhatIsTaken(spec.stage());
  }

  @Override
  public void wakeSource() {
    partitions.wakeAll();
  }

  @Override
  void closeSteps() {
    reads.close();
  }

  @Override
  StateStore store() {
    return store;
  }

  @Override
  void recover(Commit commit) {
    commit
        .checkpoint()
        .map(Checkpoint::progress)
        .ifPresent(
            progress -> {
              units = progress.units();
              clock = progress.clock();
              watermark = progress.watermark();
            });
    commit
        .epoch()
        .ifPresent(
            epochRecord ->
                unacknowledged.addAll(SourceRead.allOf(epochRecord.content(), outLanes.size())));
    forgetCovered(commit.floors(), read -> {});
  }

  @Override
  void resume() {
    durableEpoch = epoch;
    // A clock reading is handed down through the generations.
    if (clock == 0 && units == 0) {
      partitions.beginFirstRun();
    }
    reads.open();
    if (spec.waiver().needsAccount()) {
      unacknowledged.forEach(this::noteIfAffected);
    }
    if (unacknowledged.isEmpty()) {
      // An earlier incarnation may have died before it could.
      releases.add(context.positions());
    }
  }

  @Override
  boolean step(long now) {
    wakeBy(releases.releaseDue(now));
    if (forgets) {
      laneSender.forgetTaken();
    }
    if (units == 0 && watermark.hasEnded()) {
      // The end was inherited, and the lanes of this generation have yet to hear of it.
      finish(reads.take(null, 0, units, clock, watermark), watermark, now);
    }
    boolean mayRead = directive.isRunning() && !watermark.hasEnded() && refusal().isEmpty();
    boolean worked = readAgain() || (mayRead && readOn(now));
    if (partitions.hasCaughtUp()) {
      caughtUpIn = Math.min(caughtUpIn, hasChanges() ? epoch + 1 : epoch);
    }
    // Receivers get a part of their credit at a time, so that they need not wait for the disk.
    boolean hasMoreWork =
        (worked || laneSender.isBackedUp())
            && (outLanes.isEmpty() || 4 * open.size() < limits.credit());
    behindSince = hasMoreWork && outLanes.isEmpty() ? Math.min(behindSince, now) : Long.MAX_VALUE;
    if (hasChanges() && isTimeToCommit(hasMoreWork, epochOpenedAt, now)) {
      byte[] ranges = SourceRead.toBytes(outLanes.isEmpty() ? List.of() : open);
      EpochRecord epochRecord = new EpochRecord(++epoch, laneSender.made(), ranges);
      open.clear();
      partitions.markCommitted();
      write(
          checkpoint(
              new Progress(
                  units, clock, new long[0], List.of(), watermark, List.of(), VisitProgress.NONE)),
          epochRecord,
          now);
      return true;
    }
    if (isAtReadBound()
        && !isWriting()
        && laneSender.hasAcknowledged(unacknowledged.getFirst().made())) {
      // Reads are only forgotten once a record has their acknowledgement.
      write(null, null, now);
    }
    return worked;
  }

  @Override
  void committed(Commit commit) {
    commit.epoch().ifPresent(epochRecord -> durableEpoch = epochRecord.epoch());
    Map<String, byte[]> done = new TreeMap<>();
    forgetCovered(
        commit.floors(),
        read -> read.range().to().ifPresent(to -> done.put(read.range().partition(), to)));
    Map<String, Object> positions = new TreeMap<>();
    done.forEach(
        (partition, to) ->
            positions.put(partition, reading.source().positionCodec().fromBytes(to)));
    releases.add(positions);
  }

  @Override
  boolean keepsWhatIsTaken() {
    return !forgets;
  }

  @Override
  boolean hasEmittedLoad() {
    return watermark.hasEnded() || partitions.hasLoaded();
  }

  @Override
  boolean isSettled() {
    return !hasChanges();
  }

  @Override
  SubtaskReport.SourceProgress reader() {
    boolean holdsBack = partitions.isAligned() && !watermark.idle();
    boolean ended = watermark.hasEnded() && !hasChanges() && !isWriting();
    return new SubtaskReport.SourceProgress(
        watermark.hasEnded() || partitions.isExhausted(),
        ended,
        ended || durableEpoch >= caughtUpIn,
        partitions.isBusy(),
        holdsBack ? watermark.time() : Watermark.END,
        refusal());
  }

  @Override
  SubtaskReport.Figures figures() {
    return new SubtaskReport.Figures(
        counts(),
        readAtStart,
        partitions.extent(),
        gauges(),
        rejections(),
        partitions.times(clock));
  }

  @Override
  List<Rejection> rejections() {
    return rejections.latest();
  }

  @Override
  Watermark watermark() {
    return watermark;
  }

  @Override
  boolean waitsForReceivers() {
    return super.waitsForReceivers() || isAtReadBound();
  }

  /** Results that have waited behind a backlog are hardly later for a longer epoch. */
  @Override
  long busyEpochMillis(long now) {
    return Math.max(
        super.busyEpochMillis(now), (now - Math.min(behindSince, now)) / BACKLOG_PER_EPOCH);
  }

  private Optional<String> refusal() {
    return partitions.refusal().or(reads::refusal);
  }

  private boolean isAtReadBound() {
    return unacknowledged.size() >= limits.unacknowledgedReads();
  }

  private boolean hasChanges() {
    return !open.isEmpty() || partitions.hasChanged();
  }

  private boolean readOn(long now) {
    if (directive.phase() == Directive.Phase.CATCH_UP) {
      partitions.beginCatchingUp();
    }
    if (directive.inputLoaded()) {
      partitions.beginLoading();
    }
    wakeBy(partitions.refresh(now));
    if (unacknowledged.size() >= limits.unacknowledgedReads() / 2) {
      laneSender.hurry();
    }
    boolean blocked = isBlocked();
    throttle.noteBlocked(blocked, now);
    if (blocked
        || refusal().isPresent()
        || (!open.isEmpty() && now - epochOpenedAt >= limits.epochMillis())) {
      return false;
    }
    Partition partition =
        partitions.next(
            Math.min(
                watermark.idle() ? Watermark.END : watermark.time(),
                directive.siblingsWatermark()));
    if (partition != null && !hasCome(throttle.allowsAt(now, directive.busyReaders()), now)) {
      return false;
    }
    clock = ClockSteps.after(clock, now);
    ReadRunner.Taken taken =
        NoInline.call(() -> reads.take(partition, throttle.allowance(), units, clock, watermark));
    if (reads.refusal().isPresent()) {
      return false;
    }
    throttle.spend(taken.count(), taken.status() == SourceReader.Status.MORE, now);
    if (partition != null) {
      NoInline.run(() -> partitions.advance(partition, taken, now));
    }
    finish(taken, partitions.watermark(watermark, directive.allExhausted()), now);
    return partition != null;
  }

  /** Makes a unit of the read, unless it brought neither a new position nor a new watermark. */
  private void finish(ReadRunner.Taken taken, Watermark after, long now) {
    if (!taken.hasMoved() && after.equals(watermark) && units > 0) {
      return;
    }
    SourceRead.UnitStamp stamp = new SourceRead.UnitStamp(units++, clock, watermark, after);
    long[] madeBefore = laneSender.made();
    long digest = reads.route(stamp, laneSender::add, counters::add).toWord();
    SourceRead read =
        new SourceRead(
            taken.range(),
            taken.count(),
            reads.sliceRows,
            taken.checksum(),
            taken.latestBefore(),
            stamp,
            digest,
            madeBefore,
            laneSender.made());
    counters.add(Counts.READ, taken.count());
    counters.noteDelay(taken.largestDelay());
    watermark = after;
    epochOpenedAt = open.isEmpty() ? now : epochOpenedAt;
    open.add(read);
    unacknowledged.add(read);
  }

  /**
   * Remakes a batch that a receiver needs next, and those of the same read that others soon will.
   */
  private boolean readAgain() {
    for (int lane = 0; lane < outLanes.size(); lane++) {
      long missing = laneSender.missing(lane);
      if (missing > 0) {
        int needy = lane;
        repeat(
            unacknowledged.stream()
                .filter(read -> read.made()[needy] >= missing)
                .findFirst()
                .orElseThrow());
        return true;
      }
    }
    return false;
  }

  private void repeat(SourceRead read) {
    record Remade(int lane, long number, BatchContent content) {}
    List<Remade> remade = new ArrayList<>();
    long[] numbers = read.madeBefore().clone();
    reads.takeAgain(read, spec.waiver().acceptsLoss());
    WorkDigest digest =
        reads.route(
            read.stamp(),
            (lane, content) -> remade.add(new Remade(lane, ++numbers[lane], content)),
            (name, count) -> {});
    if (!digest.agreesWith(read.digest()) && !spec.waiver().acceptsLoss()) {
      throw reads.checksRecords()
          ? ReplayMismatch.violatedBy(spec)
          : ReplayMismatch.violatedByStepsOrInput(spec, read.range().partition());
    }
    for (Remade batch : remade) {
      if (batch.number <= read.made()[batch.lane]
          && laneSender.needsSoon(batch.lane, batch.number)) {
        laneSender.put(batch.lane, batch.number, batch.content);
      }
    }
    laneSender.pad(numbers, read.made(), read.stamp().clock());
  }

  /** This comes before any write, so that no read is forgotten without its account. */
  private void noteIfAffected(SourceRead read) {
    LongSummaryStatistics offsets = new LongSummaryStatistics();
    reads.showOffsetsTo(offsets);
    boolean isSameInput = reads.takeAgain(read, spec.waiver().acceptsLoss());
    reads.showOffsetsTo(null);
    WorkDigest digest = reads.route(read.stamp(), (lane, content) -> {}, (name, count) -> {});
    affected.addRead(read.range().partition(), offsets, read.count());
    affected.endUnit(!isSameInput || !digest.agreesWith(read.digest()));
  }

  private void forgetCovered(long[] floors, Consumer<SourceRead> forgotten) {
    while (unacknowledged.size() > open.size()
        && isCovered(unacknowledged.getFirst().made(), floors)) {
      forgotten.accept(unacknowledged.removeFirst());
    }
  }
}
