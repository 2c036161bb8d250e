package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.JobStatus.Rejection;
import dev.apus.connector.Source;
import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.sharding.Lane;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.LaneReceiver;
import dev.apus.internal.sharding.LaneSender;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One incarnation of a subtask. Its driver hands it whatever arrives, and calls {@link #work} after
 * that, for as long as it returns true, and at {@link #wakeAt}. Once any method has thrown, the
 * subtask is closed and discarded.
 */
public abstract class Subtask {
  private static final Source.Extent NO_EXTENT = new Source.Extent(0, 0);

  /** By then a new incarnation's senders have repeated what it failed on, if there was any. */
  private static final long IDLE_PROOF_MILLIS = 2000;

  final SubtaskSpec spec;
  final SubtaskLimits limits;
  final SubtaskHost host;
  final LaneReceiver laneReceiver;
  final LaneSender laneSender;
  final List<Lane> inLanes;
  final List<Lane> outLanes;
  final Counters counters = new Counters();
  final Stopwatch stopwatch = new Stopwatch();
  Directive directive;

  /** What a source had read in its earlier starts. */
  long readAtStart;

  private final Map<Lane, Integer> outIndexes = new HashMap<>();
  private long wakeAt;
  private long workedAt = Long.MIN_VALUE;
  private long readyAt = Long.MAX_VALUE;
  private boolean getsOn;
  private boolean owesReport = true;
  private boolean hasMarked;
  private boolean reportedQuiet;
  private boolean isLoaded;
  private int committedEdit;

  /** Each lane's last batch that came of the loaded input, once that is known. */
  private long @Nullable [] endOfLoad;

  private SubtaskReport.SourceProgress reportedReader = SubtaskReport.SourceProgress.NONE;

  Subtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    this.spec = spec;
    this.host = host;
    this.directive = directive;
    limits = spec.limits();
    inLanes = spec.plan().lanesInto(spec.stage(), spec.subtask());
    outLanes = spec.plan().lanesOutOf(spec.stage(), spec.subtask());
    laneReceiver = new LaneReceiver(inLanes, limits.credit());
    laneSender = new LaneSender(outLanes, limits.credit());
    outLanes.forEach(lane -> outIndexes.put(lane, outIndexes.size()));
  }

  public static Subtask of(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    return switch (spec.stage().kind()) {
      case SOURCE -> new SourceSubtask(spec, host, directive);
      case RELAY -> new RelaySubtask(spec, host, directive);
      case SWIFT -> new SwiftSubtask(spec, host, directive);
      case TRANSFORM -> new TransformSubtask(spec, host, directive);
      case SINK -> new SinkSubtask(spec, host, directive);
    };
  }

  /** Until the subtask has recovered, it drops what lanes bring. All of that will be repeated. */
  public final void receive(LaneMessage message, long now) {
    if (!isReady()) {
      return;
    }
    if (message instanceof LaneMessage.Batch batch) {
      laneReceiver.accept(batch);
    } else if (message instanceof LaneMessage.Probe probe) {
      laneReceiver.accept(probe);
      probed(laneReceiver.indexOf(probe.lane()), probe);
    } else if (message instanceof LaneMessage.MarkPersisted mark) {
      marked(requireNonNull(outIndexes.get(mark.lane())), mark, now);
    }
  }

  public final void direct(Directive newest) {
    if (newest.serial() >= directive.serial()) {
      directive = newest;
    }
    owesReport = true;
  }

  /** Whether another generation may take its place without its hearing of that. */
  public final boolean isSwitching() {
    return directive.isSwitching();
  }

  /** Has a source look for new records now, and not at its next poll. */
  public void wakeSource() {}

  /**
   * Says that the subtask is likely to be moved before a time, and calls back when that is cheap.
   */
  public void prepareHandOver(long until, Runnable whenReady) {
    whenReady.run();
  }

  public void ask(StateQuery query) {
    throw new IllegalStateException(spec.address() + " has no keyed state");
  }

  /** Does at most one unit of work, and all that is then due. Returns whether there may be more. */
  public final boolean work(long now) {
    if (ClockSteps.isSetBack(workedAt, now)) {
      throw new RetryableFailure("The clock was set back, which puts off all of its deadlines.");
    }
    workedAt = now;
    wakeAt = Long.MAX_VALUE;
    if (!isReady()) {
      return false;
    }
    readyAt = Math.min(readyAt, now);
    boolean worked = advance(now);
    if (!worked && !getsOn && now - readyAt >= IDLE_PROOF_MILLIS && isIdle()) {
      noteProgress();
    }
    if (directive.inputLoaded() && !isLoaded) {
      passLoadOn();
    }
    sendWhatIsDue(now);
    stopwatch.note(!worked && waitsForReceivers(), now);
    report();
    return worked;
  }

  /** When there is work even if nothing arrives, as of the last call of {@link #work}. */
  public final long wakeAt() {
    return wakeAt;
  }

  public final int laneCount() {
    return inLanes.size() + outLanes.size();
  }

  public abstract void close();

  abstract boolean isReady();

  abstract boolean advance(long now);

  abstract void probed(int lane, LaneMessage.Probe probe);

  abstract void marked(int lane, LaneMessage.MarkPersisted mark, long now);

  /** Whether no crash can lead to any more work here, if nothing more arrives. */
  abstract boolean isQuiet();

  /** Whether it has no work under way that could yet fail. */
  boolean isIdle() {
    return true;
  }

  /** Whether all that is to come of its {@linkplain Directive#inputLoaded loaded input} is made. */
  boolean hasEmittedLoad() {
    return true;
  }

  /** Says that whatever an earlier incarnation waited for no longer holds this one up. */
  final void noteProgress() {
    owesReport |= !getsOn;
    getsOn = true;
  }

  /** Takes in the edits that a durable checkpoint covers. */
  final void noteEditsIn(Checkpoint checkpoint) {
    int last = (int) checkpoint.counts().of(Counts.LAST_EDIT);
    owesReport |= last != committedEdit;
    committedEdit = last;
  }

  final boolean hasUncommittedEdit() {
    return counters.of(Counts.LAST_EDIT) > committedEdit;
  }

  /** Says that it waits for an outage to end, which the next progress will show. */
  final void noteWaiting() {
    getsOn = false;
  }

  SubtaskReport.SourceProgress reader() {
    return SubtaskReport.SourceProgress.NONE;
  }

  SubtaskReport.Figures figures() {
    return new SubtaskReport.Figures(
        counts(), readAtStart, NO_EXTENT, gauges(), rejections(), List.of());
  }

  Counts counts() {
    return counters.counts();
  }

  abstract Gauges gauges();

  abstract List<Rejection> rejections();

  abstract boolean waitsForReceivers();

  /** Gives the ledger's counts at once, since opening a source or a sink may take for ever. */
  final void reportRecovery() {
    readAtStart = counters.counts().of(Counts.READ);
    host.report(
        SubtaskReport.ofRecovery(
            spec.address(),
            host.node(),
            new SubtaskReport.Figures(
                counters.counts(), readAtStart, NO_EXTENT, gauges(), List.of(), List.of())));
  }

  final long unacknowledgedBatches() {
    return IntStream.range(0, outLanes.size())
        .mapToLong(lane -> Math.max(0, laneSender.made(lane) - laneSender.acknowledged(lane)))
        .sum();
  }

  final void sendWhatIsDue(long now) {
    wakeBy(laneSender.pump(now, host::send));
    laneReceiver.sendMarks(hasMarked ? host::send : this::sendAsFirst);
    hasMarked = true;
  }

  final void wakeBy(long time) {
    wakeAt = Math.min(wakeAt, time);
  }

  /** Whether a time has come. If not, the subtask is woken when it does. */
  final boolean hasCome(long time, long now) {
    if (now < time) {
      wakeBy(time);
    }
    return now >= time;
  }

  final Edge edgeOf(Lane lane) {
    return spec.plan().edges().get(lane.edge());
  }

  /** Senders would otherwise wait for a probe to show that their last batches are gone. */
  private void sendAsFirst(LaneMessage message) {
    host.send(message instanceof LaneMessage.MarkPersisted mark ? mark.asFirst() : message);
  }

  private void passLoadOn() {
    if (endOfLoad == null && hasEmittedLoad()) {
      endOfLoad = laneSender.made();
    }
    if (endOfLoad != null) {
      laneSender.hurry();
      isLoaded = laneSender.hasAcknowledged(endOfLoad);
      owesReport |= isLoaded;
    }
  }

  private void report() {
    boolean quiet = directive.confirm() && isQuiet();
    SubtaskReport.SourceProgress reader = reader();
    if (owesReport || quiet != reportedQuiet || !reader.equals(reportedReader)) {
      host.report(
          new SubtaskReport(
              spec.address(),
              host.node(),
              directive.serial(),
              quiet,
              isLoaded,
              getsOn || quiet,
              committedEdit,
              reader,
              figures()));
      owesReport = false;
      reportedQuiet = quiet;
      reportedReader = reader;
    }
  }
}
