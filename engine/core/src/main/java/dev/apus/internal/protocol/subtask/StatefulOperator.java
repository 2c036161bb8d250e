package dev.apus.internal.protocol.subtask;

import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.WorkDigest;
import dev.apus.internal.execution.commit.WorkUnit;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.step.KeyedCalls;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.TableFeeds;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.LaneReceiver;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Watermark;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that has state, one {@link WorkUnit} at a time: an edit first, then due timers, then
 * a pass over the keys that cannot wait, then a periodic one as its throttle allows, then records
 * that were held for a table, then a turn of input. Choosing a unit depends on timing; what a unit
 * does depends only on the units before it.
 */
final class StatefulOperator {
  /**
   * Beyond this, a longer run saves less on its key's message than its turn loses in cache misses.
   */
  private static final int RECORDS_PER_RUN = 256;

  private static final int RUNS_IN_LONG_TURN = 64;

  /** A turn has its records as they came, and again in the order of their keys. */
  private static final int COPIES_OF_INPUT = 2;

  /** No further timer fires in a unit that has emitted this much. */
  private static final int OUTPUTS_PER_FIRINGS = 1 << 16;

  final StepChain chain;
  final StateStore store;
  final KeyedCalls keyed;
  private final Step step;
  private final LaneReceiver laneReceiver;
  private final Counters counters;
  private final DueTimers timers;
  private final KeyVisits visits;
  private final KeyEditor editor;
  private final InputTime time;
  private final TurnSizer pace;
  private final int[] inputOfLane;
  private final BitSet broadcastLanes = new BitSet();

  /** The lanes of a look-up whose records are left with their sender until the table has loaded. */
  private final BitSet waitsForTable = new BitSet();

  /**
   * What a turn changes is encoded and copied on its way to the ledger, beyond the state's budget.
   */
  private final long turnBytes;

  /** Above 0 if the head takes a whole turn in one call, and wants this many records in it. */
  private final int wantedInTurn;

  /** Above 0 if the step {@linkplain Step#fansOut fans out}, so that its turns must pause. */
  private final int outputsPerUnit;

  private final int schemas;

  /** The most that the batches of a turn may weigh, which leaves half of the share for output. */
  private final long inputBytes;

  /** What those of recent turns have weighed. It falls as slowly as their buffers shrink. */
  private long lastInputBytes;

  private @Nullable AffectedInput observer;
  private long units;
  private long clock;

  StatefulOperator(
      SubtaskSpec spec,
      SubtaskHost host,
      StepChain chain,
      LaneReceiver laneReceiver,
      Counters counters) {
    this.chain = chain;
    this.laneReceiver = laneReceiver;
    this.counters = counters;
    Plan plan = spec.plan();
    step = spec.stage().head();
    store = spec.newStore(access(), host);
    keyed = new KeyedCalls(chain, store.cells(), host.entities());
    timers = new DueTimers(access().slots(), store.cells());
    visits = new KeyVisits(chain.head().context.visitSchedule);
    editor = new KeyEditor(step, access(), keyed, counters);
    List<Edge> edges =
        plan.lanesInto(spec.stage(), spec.subtask()).stream()
            .map(lane -> plan.edges().get(lane.edge()))
            .toList();
    inputOfLane = edges.stream().mapToInt(Edge::input).toArray();
    IntStream.range(0, edges.size())
        .filter(lane -> step.inputs().get(inputOfLane[lane]).isBroadcast())
        .forEach(broadcastLanes::set);
    if (step.options().role() == StepRole.LOOK_UP) {
      TableFeeds tables = new TableFeeds(plan);
      IntStream.range(0, edges.size())
          .filter(lane -> tables.mayBackUp(edges.get(lane)))
          .forEach(waitsForTable::set);
    }
    time = new InputTime(spec);
    SubtaskLimits limits = spec.limits();
    turnBytes = limits.cutBytes();
    inputBytes = limits.heldBytes() / 2 / COPIES_OF_INPUT;
    wantedInTurn = chain.head().recordsWantedInTurn();
    pace = new TurnSizer(limits.unitRows() * limits.credit(), limits.epochMillis());
    outputsPerUnit = step.fansOut() && step.kind().isSwift() ? limits.unitRows() : 0;
    schemas = 31 * spec.stored().size() + step.states().size();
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
        laneReceiver.taken(),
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
  boolean hasUrgentWork(Directive directive) {
    return isYetToBegin()
        || (!awaitsTable(directive) && timers.firstHolding() != null)
        || isInTurn()
        || editor.next(directive).isPresent()
        || visits.isUrgent()
        || timers.firstInEventTime(time.watermark().time()) != Long.MAX_VALUE;
  }

  /** When the clock alone will give more work. */
  long nextDueAt(boolean running) {
    return running && !hasEnded()
        ? Math.min(timers.noneInProcessingTimeBefore(), visits.dueAt())
        : Long.MAX_VALUE;
  }

  /** Chooses the next unit and makes it, if there is one. */
  @Nullable WorkUnit next(long now, Directive directive, StepChain.Batches out) {
    pace.measure(now);
    long reading = ClockSteps.after(clock, now);
    visits.bringForward(now);
    boolean clockRuns = directive.isRunning() && !hasEnded();
    int limit = Math.min(pace.limit(), Rows.MAX);
    if (isInTurn()) {
      begin(reading);
      finishTurn(outputsPerUnit);
      return end(WorkUnit.Kind.REST_OF_TURN, new int[0], outputsPerUnit, 0, out);
    }
    if (isYetToBegin()) {
      begin(reading);
      chain.head().beginGeneration();
      return end(WorkUnit.Kind.GENERATION, new int[0], 0, 0, out);
    }
    Optional<StateEdit> edit = editor.next(directive);
    if (edit.isPresent()) {
      begin(reading);
      editor.make(edit.get());
      return end(WorkUnit.Kind.EDIT, new int[0], edit.get().number(), 0, out);
    }
    if (timers.first(time.watermark().time(), clockRuns ? reading : Long.MIN_VALUE) != null) {
      begin(reading);
      int fired = fire(limit, outputsPerUnit > 0 ? outputsPerUnit : OUTPUTS_PER_FIRINGS, clockRuns);
      return end(WorkUnit.Kind.FIRINGS, new int[0], fired, fired, out);
    }
    if (visits.isUrgent() || (clockRuns && visits.dueAt() <= now)) {
      begin(reading);
      int count = visits.allowance(limit, now);
      visits.visit(keyed, count, reading);
      return end(WorkUnit.Kind.VISITS, new int[0], count, count, out);
    }
    boolean holds = awaitsTable(directive);
    if (!holds && timers.firstHolding() != null) {
      begin(reading);
      int released = release(limit, OUTPUTS_PER_FIRINGS);
      return end(WorkUnit.Kind.RELEASES, new int[0], released, released, out);
    }
    IntPredicate isOpen = lane -> !(holds && directive.isRunning() && mayWait(lane));
    int first = laneReceiver.choose(isOpen);
    if (first < 0) {
      return null;
    }
    begin(reading);
    chain.head().setHolding(holds);
    int[] lanes = takeWaiting(first, isOpen);
    int rows = chain.admitted();
    lastInputBytes = Math.max(chain.admittedBytes(), lastInputBytes / 2);
    finishTurn(outputsPerUnit);
    WorkUnit.Kind kind = holds ? WorkUnit.Kind.HOLDING_TURN : WorkUnit.Kind.TURN;
    return end(kind, lanes, outputsPerUnit, rows, out);
  }

  /** Has the keys and records of the units to come noted, or with null no longer. */
  void showInputTo(@Nullable AffectedInput account) {
    observer = account;
    keyed.showKeysTo(account == null ? null : account::addKey);
  }

  /** Says that the last unit gave more than one epoch should hold. */
  void shrinkUnits() {
    pace.shrink();
  }

  /** Whether the batches or the edit of a recorded unit have arrived. */
  boolean canRepeat(WorkUnit unit, Directive directive) {
    if (unit.kind() == WorkUnit.Kind.EDIT) {
      return editor.next(directive).filter(edit -> edit.number() == unit.count()).isPresent();
    }
    int[] batches = new int[inputOfLane.length];
    return Arrays.stream(unit.lanes()).allMatch(lane -> laneReceiver.has(lane, ++batches[lane]));
  }

  /** Makes a recorded unit again, and returns whether it did the same. */
  boolean repeat(WorkUnit unit, Directive directive, StepChain.Batches out) {
    begin(unit.clock());
    chain.bypassSink();
    chain.head().context.setRepeatsFirstRelease(unit.kind() == WorkUnit.Kind.TIMERS);
    if (isInTurn()) {
      // Only changed code is still in a turn where the record has gone on to something else.
      boolean isRecorded = unit.kind() == WorkUnit.Kind.REST_OF_TURN;
      finishTurn(isRecorded ? unit.count() : 0);
      if (!isRecorded) {
        finish(0, out);
        begin(unit.clock());
        chain.bypassSink();
      }
    }
    switch (unit.kind()) {
      case GENERATION -> chain.head().beginGeneration();
      case TIMERS, FIRINGS -> fire(unit.count(), Integer.MAX_VALUE, true);
      case VISITS -> visits.visit(keyed, unit.count(), unit.clock());
      case RELEASES -> release(unit.count(), Integer.MAX_VALUE);
      case TURN, HOLDING_TURN -> {
        chain.head().setHolding(unit.kind() == WorkUnit.Kind.HOLDING_TURN);
        Arrays.stream(unit.lanes()).forEach(this::take);
        finishTurn(unit.count());
      }
      case EDIT -> editor.make(editor.next(directive).orElseThrow());
      case REST_OF_TURN -> {}
    }
    chain.head().context.setRepeatsFirstRelease(false);
    return finish(0, out).agreesWith(unit.digest());
  }

  private boolean isYetToBegin() {
    return units == 0 && !chain.head().context.generationActions.isEmpty();
  }

  private boolean awaitsTable(Directive directive) {
    return step.options().role() == StepRole.LOOK_UP && !directive.tableLoaded() && !hasEnded();
  }

  /** An idle lane is taken, or later steps would move their time past its records. */
  private boolean mayWait(int lane) {
    return waitsForTable.get(lane) && !time.lanes().get(lane).idle();
  }

  private void begin(long reading) {
    chain.head().setHolding(false);
    clock = reading;
    chain.begin(units++, clock, time.watermark().time(), time.ports());
  }

  private WorkUnit end(
      WorkUnit.Kind kind, int[] lanes, int count, int calls, StepChain.Batches out) {
    return new WorkUnit(kind, clock, lanes, count, finish(calls, out).toWord());
  }

  private WorkDigest finish(int calls, StepChain.Batches out) {
    pace.did(calls, clock);
    long batches;
    if (isInTurn()) {
      batches = chain.pause(out, counters::add);
    } else {
      long firstDueTimer = timers.firstInEventTime(time.watermark().time());
      List<Watermark> after =
          timers.firstHolding() != null
              ? time.holdPorts()
              : time.advancePorts(firstDueTimer, visits.isUrgent());
      access().setWatermark(time.watermark().time());
      batches = chain.end(after, out, counters::add);
    }
    return new WorkDigest(batches, chain.digestOfValues(), access().takeDigest(), schemas);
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

  private int release(int limit, int outputLimit) {
    int released = 0;
    for (; released < limit && chain.input().size < outputLimit; released++) {
      Cell cell = timers.firstHolding();
      if (cell == null) {
        break;
      }
      keyed.releaseHeld(cell);
      chain.passOnIfDue();
    }
    return released;
  }

  /** A broadcast batch has a turn to itself. */
  private int[] takeWaiting(int first, IntPredicate isOpen) {
    IntStream.Builder lanes = IntStream.builder();
    int lane = first;
    while (lane >= 0) {
      take(lane);
      lanes.add(lane);

      lane =
          isBroadcast(first) || isTurnFull()
              ? -1
              : laneReceiver.choose(other -> isOpen.test(other) && !isBroadcast(other));
    }
    return lanes.build().toArray();
  }

  private boolean isTurnFull() {
    // Until a turn has shown what the cells weigh, a long one would have no bound.
    if (chain.head().context.takesLongTurns && keyed.weightOfTurn() > 0) {
      // One key that outweighs a turn must not cut every turn short, but many keys must.
      return chain.admittedBytes() >= inputBytes
          || (keyed.runsInTurn() > RUNS_IN_LONG_TURN && keyed.weightOfTurn() >= turnBytes);
    }
    int rows = chain.admitted();
    return rows >= Math.max(pace.limit(), wantedInTurn)
        || rows >= Math.max(Rows.MAX, RECORDS_PER_RUN * keyed.runsInTurn())
        || keyed.weightOfTurn() >= turnBytes
        || (wantedInTurn == 0 && chain.admittedBytes() >= inputBytes);
  }

  private void take(int lane) {
    BatchContent content = laneReceiver.take(lane);
    time.set(lane, content.watermark());
    if (wantedInTurn == 0 && step.keys() != null && !isBroadcast(lane)) {
      keyed.add(inputOfLane[lane], content);
      return;
    }
    if (observer != null) {
      observer.addRows(content.rows());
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
    return broadcastLanes.get(lane);
  }

  private byte[] stateOfCall() {
    Encoder out = new Encoder();
    Cell cell = access().current();
    if (cell != null) {
      store.format().writeAll(cell, false, out);
    }
    if (access().operator().hasChanged()) {
      store.format().writeAll(access().operator(), true, out);
    }
    return out.toByteArray();
  }
}
