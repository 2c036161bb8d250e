package dev.apus.internal.subtask;

import dev.apus.codec.Encoder;
import dev.apus.internal.commit.Move;
import dev.apus.internal.commit.MoveDigest;
import dev.apus.internal.commit.Progress;
import dev.apus.internal.graph.Step;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.Intake;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.step.Chain;
import dev.apus.internal.step.KeyedCalls;
import dev.apus.internal.store.StateStore;
import dev.apus.internal.time.ClockSteps;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that has state, one {@link Move} at a time: due timers first, then a pass over the
 * keys that cannot wait, then a periodic one as its throttle allows, then a turn of input. Choosing
 * a move depends on timing; what a move does depends only on the moves before it.
 */
final class Operator {
  /**
   * Beyond this, a longer run saves less on its key's message than its turn loses in cache misses.
   */
  private static final int RECORDS_PER_RUN = 256;

  /** A turn has its records as they came, and again in the order of their keys. */
  private static final int COPIES_OF_INPUT = 2;

  /** No further timer fires in a move that has emitted this much. */
  private static final int OUTPUTS_PER_FIRINGS = 1 << 16;

  final Chain chain;
  final StateStore store;
  final KeyedCalls keyed;
  private final Step step;
  private final Intake intake;
  private final Tally tally;
  private final DueTimers timers;
  private final Visits visits;
  private final InputTime time;
  private final Pace pace;
  private final int[] inputOfLane;

  /**
   * What a turn changes is encoded and copied on its way to the ledger, beyond the state's budget.
   */
  private final long turnBytes;

  /** Above 0 if the head takes a whole turn in one call, and wants this many records in it. */
  private final int wantedInTurn;

  /** A join's records can each have any number of partners, so its turns pause. Else this is 0. */
  private final int outputsPerMove;

  private final int schemas;

  /** The most that the batches of a turn may weigh, which leaves half of the share for output. */
  private final long inputBytes;

  /** What those of recent turns have weighed. It falls as slowly as their buffers shrink. */
  private long lastInputBytes;

  private long units;
  private long clock;

  Operator(Assignment assignment, Host host, Chain chain, Intake intake, Tally tally) {
    this.chain = chain;
    this.intake = intake;
    this.tally = tally;
    Plan plan = assignment.plan();
    step = assignment.stage().head();
    store = assignment.newStore(access(), host);
    keyed = new KeyedCalls(chain, store.cells(), host.entities());
    timers = new DueTimers(access().slots(), store.cells());
    visits = new Visits(chain.head().context.visitSchedule);
    inputOfLane =
        plan.lanesInto(assignment.stage(), assignment.subtask()).stream()
            .mapToInt(lane -> plan.edges().get(lane.edge()).input())
            .toArray();
    time = new InputTime(assignment);
    Limits limits = assignment.limits();
    turnBytes = limits.cutBytes();
    inputBytes = limits.heldBytes() / 2 / COPIES_OF_INPUT;
    wantedInTurn = chain.head().recordsWantedInTurn();
    pace = new Pace(limits.unitRows() * limits.credit(), limits.epochMillis());
    outputsPerMove = step.isJoin() && step.kind().isSwift() ? limits.unitRows() : 0;
    schemas = 31 * assignment.stored().size() + step.states().size();
    if (step.kind().isSwift()) {
      chain.digestValues(plan.graph());
    }
    chain.head().showStateWith(this::stateOfCall);
  }

  StateAccess access() {
    return chain.head().context.access;
  }

  void restore(Progress progress) {
    units = progress.units();
    clock = progress.clock();
    time.restore(progress);
    visits.restore(progress.visits());
  }

  void open() {
    chain.begin(units, clock, time.watermark().time(), time.ports());
    chain.open();
  }

  Progress progress() {
    return new Progress(
        units,
        clock,
        intake.taken(),
        time.lanes(),
        time.watermark(),
        time.ports(),
        visits.progress());
  }

  Watermark watermark() {
    return time.watermark();
  }

  boolean hasEnded() {
    return time.watermark().hasEnded();
  }

  /** Whether it has taken batches and not handled all of them, so that it cannot be stored. */
  boolean isInTurn() {
    return keyed.isPaused();
  }

  /** About how much heap its buffers take, which are kept from turn to turn. */
  long bufferedBytes() {
    return COPIES_OF_INPUT * lastInputBytes;
  }

  /** Whether there is work that a drain does not stop. */
  boolean hasUrgentWork() {
    return isYetToBegin()
        || isInTurn()
        || visits.isUrgent()
        || timers.firstInEventTime(time.watermark().time()) != Long.MAX_VALUE;
  }

  /** When the clock alone will give more work. */
  long nextDueAt(boolean running) {
    return running && !hasEnded()
        ? Math.min(timers.noneInProcessingTimeBefore(), visits.dueAt())
        : Long.MAX_VALUE;
  }

  /** Chooses the next move and makes it, if there is one. */
  @Nullable Move next(long now, boolean running, Chain.Batches out) {
    pace.measure(now);
    long reading = ClockSteps.after(clock, now);
    visits.bringForward(now);
    boolean clockRuns = running && !hasEnded();
    int limit = Math.min(pace.limit(), Rows.MAX);
    if (isInTurn()) {
      begin(reading);
      finishTurn(outputsPerMove);
      return end(Move.Kind.REST_OF_TURN, new int[0], outputsPerMove, 0, out);
    }
    if (isYetToBegin()) {
      begin(reading);
      chain.head().beginGeneration();
      return end(Move.Kind.GENERATION, new int[0], 0, 0, out);
    }
    if (timers.first(time.watermark().time(), clockRuns ? reading : Long.MIN_VALUE) != null) {
      begin(reading);
      int fired = fire(limit, OUTPUTS_PER_FIRINGS, clockRuns);
      return end(Move.Kind.FIRINGS, new int[0], fired, fired, out);
    }
    if (visits.isUrgent() || (clockRuns && visits.dueAt() <= now)) {
      begin(reading);
      int count = visits.allowance(limit, now);
      visits.visit(keyed, count, reading);
      return end(Move.Kind.VISITS, new int[0], count, count, out);
    }
    int first = intake.choose(any -> true);
    if (first < 0) {
      return null;
    }
    begin(reading);
    int[] lanes = takeWaiting(first);
    int rows = chain.admitted();
    lastInputBytes = Math.max(chain.admittedBytes(), lastInputBytes / 2);
    finishTurn(outputsPerMove);
    return end(Move.Kind.TURN, lanes, outputsPerMove, rows, out);
  }

  /** Says that the last move gave more than one epoch should hold. */
  void shrinkUnits() {
    pace.shrink();
  }

  /** Whether the batches of a recorded move have arrived. */
  boolean canRepeat(Move move) {
    int[] batches = new int[inputOfLane.length];
    return Arrays.stream(move.lanes()).allMatch(lane -> intake.has(lane, ++batches[lane]));
  }

  /** Makes a recorded move again, and returns whether it did the same. */
  boolean repeat(Move move, Chain.Batches out) {
    begin(move.clock());
    chain.bypassSink();
    chain.head().context.repeatsFirstRelease = move.kind() == Move.Kind.TIMERS;
    if (isInTurn()) {
      // Only changed code is still in a turn where the record has gone on to something else.
      boolean isRecorded = move.kind() == Move.Kind.REST_OF_TURN;
      finishTurn(isRecorded ? move.count() : 0);
      if (!isRecorded) {
        finish(0, out);
        begin(move.clock());
        chain.bypassSink();
      }
    }
    switch (move.kind()) {
      case GENERATION -> chain.head().beginGeneration();
      case TIMERS, FIRINGS -> fire(move.count(), Integer.MAX_VALUE, true);
      case VISITS -> visits.visit(keyed, move.count(), move.clock());
      case TURN -> {
        Arrays.stream(move.lanes()).forEach(this::take);
        finishTurn(move.count());
      }
      case REST_OF_TURN -> {}
    }
    chain.head().context.repeatsFirstRelease = false;
    return finish(0, out).agreesWith(move.digest());
  }

  private boolean isYetToBegin() {
    return units == 0 && !chain.head().context.generationActions.isEmpty();
  }

  private void begin(long reading) {
    clock = reading;
    chain.begin(units++, clock, time.watermark().time(), time.ports());
  }

  private Move end(Move.Kind kind, int[] lanes, int count, int calls, Chain.Batches out) {
    return new Move(kind, clock, lanes, count, finish(calls, out).toWord());
  }

  private MoveDigest finish(int calls, Chain.Batches out) {
    pace.did(calls, clock);
    long batches;
    if (isInTurn()) {
      batches = chain.pause(out, tally::add);
    } else {
      long firstDueTimer = timers.firstInEventTime(time.watermark().time());
      List<Watermark> after = time.advancePorts(firstDueTimer, visits.isUrgent());
      access().watermark = time.watermark().time();
      batches = chain.end(after, out, tally::add);
    }
    return new MoveDigest(batches, chain.digestOfValues(), access().takeDigest(), schemas);
  }

  private int fire(int limit, int outputLimit, boolean clockRuns) {
    int fired = 0;
    for (; fired < limit && chain.emittedByHead() < outputLimit; fired++) {
      DueTimers.Due due = timers.first(time.watermark().time(), clockRuns ? clock : Long.MIN_VALUE);
      if (due == null) {
        break;
      }
      keyed.fire(due.cell(), due.kind(), due.time());
      chain.passOnIfDue();
    }
    return fired;
  }

  /** A broadcast batch has a turn to itself. */
  private int[] takeWaiting(int first) {
    IntStream.Builder lanes = IntStream.builder();
    int lane = first;
    while (lane >= 0) {
      take(lane);
      lanes.add(lane);

      lane = isBroadcast(first) || isTurnFull() ? -1 : intake.choose(other -> !isBroadcast(other));
    }
    return lanes.build().toArray();
  }

  private boolean isTurnFull() {
    int rows = chain.admitted();
    return rows >= Math.max(pace.limit(), wantedInTurn)
        || rows >= Math.max(Rows.MAX, RECORDS_PER_RUN * keyed.runsInTurn())
        || keyed.weightOfTurn() >= turnBytes
        || (wantedInTurn == 0 && chain.admittedBytes() >= inputBytes);
  }

  private void take(int lane) {
    Content content = intake.take(lane);
    time.set(lane, content.watermark());
    if (wantedInTurn == 0 && step.keys() != null && !isBroadcast(lane)) {
      keyed.add(inputOfLane[lane], content);
      return;
    }
    int from = chain.input().size;
    chain.feed(content);
    if (wantedInTurn == 0) {
      chain.head().takeAll(inputOfLane[lane], chain.input(), from, chain.input().size);
      chain.passOnIfDue();
    }
  }

  private void finishTurn(int outputLimit) {
    if (wantedInTurn > 0) {
      chain.head().takeAll(0, chain.input(), 0, chain.input().size);
    }
    keyed.takeTurn(outputLimit);
    if (isInTurn()) {
      return;
    }
    boolean hadEnded = hasEnded();
    time.advance();
    boolean lastPassIsDue = hasEnded() && !hadEnded && visits.isPeriodic();
    if (chain.head().context.takeVisitRequest() || lastPassIsDue) {
      visits.beginUrgentPass();
    }
  }

  private boolean isBroadcast(int lane) {
    return step.inputs().get(inputOfLane[lane]).isBroadcast();
  }

  private byte[] stateOfCall() {
    Encoder out = new Encoder();
    Cell cell = access().current;
    if (cell != null) {
      store.format().writeAll(cell, false, out);
    }
    if (access().operator().hasChanged()) {
      store.format().writeAll(access().operator(), true, out);
    }
    return out.toByteArray();
  }
}
