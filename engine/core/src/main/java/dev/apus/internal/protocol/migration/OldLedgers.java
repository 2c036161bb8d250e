package dev.apus.internal.protocol.migration;

import dev.apus.Affected;
import dev.apus.ApusException;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.SinkState;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.ExpiryTimers;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.DeltaConverter;
import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.manifest.LayoutChange;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.Watermark;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;

/**
 * Reads the ledgers of a drained generation, one subtask at a time and within a memory budget, and
 * keeps what its steps hand down besides their keys.
 */
final class OldLedgers {
  /** What the subtasks of one step had, in their order. */
  record Remains(List<Cell> operators, List<Progress> progress, Commit.Totals totals) {}

  private final Graph graph;
  private final LayoutChange change;
  private final LedgerAccess ledgers;
  private final Consumer<List<Affected>> account;
  private final long memoryBytes;
  private final long now;
  private Counts counts = Counts.NONE;

  /** How the sink of each ledger that has been read was left. */
  private final Map<String, SinkState> sinkStates = new HashMap<>();

  OldLedgers(
      Graph graph,
      LayoutChange change,
      LedgerAccess ledgers,
      Consumer<List<Affected>> account,
      long memoryBytes,
      long now) {
    this.account = account;
    this.graph = graph;
    this.change = change;
    this.ledgers = ledgers;
    this.memoryBytes = memoryBytes;
    this.now = now;
  }

  /** Of all the steps that have been read. */
  Counts counts() {
    return counts.inherited(change.renames()::newStep);
  }

  /**
   * Whether each of a step's ledgers can be {@linkplain #convert converted} into one new ledger. To
   * share keys out anew, to find their first expiry, or to be rid of them, they must be loaded.
   */
  boolean canConvert(StoredStep next, List<StateDescriptor> states) {
    List<StateSchema> stored = storedStatesOf(next.name());
    return ledgersOf(next.name()).size() == next.parallelism()
        && states.stream().noneMatch(state -> ExpiryTimers.isGained(state, stored))
        && stored.stream().anyMatch(old -> old.kind().isKeyed() && next.hasState(old.name()));
  }

  /** Gives each subtask's keyed state as records for its new ledger, without loading it. */
  Remains convert(
      StoredStep next, List<StateDescriptor> states, ObjIntConsumer<StateDelta> records) {
    String step = next.name();
    return eachLedger(
        step,
        states,
        (subtask, access) -> {
          DeltaConverter converter =
              new DeltaConverter(
                  step,
                  access,
                  storedStatesOf(step),
                  next.states(),
                  delta -> records.accept(delta, subtask));
          LedgerEnd end = readLedger(step, subtask, (delta, sequence) -> converter.add(delta));
          converter.flush();
          return end;
        });
  }

  /** Gives the cell of each of a step's keys, group by group, as today's states hold it. */
  Remains read(String step, List<StateDescriptor> states, Consumer<Cell> eachKey) {
    List<String> ids = ledgersOf(step);
    List<StateSchema> stored = storedStatesOf(step);
    boolean needsWatermark =
        states.stream()
            .filter(state -> ExpiryTimers.isGained(state, stored))
            .anyMatch(state -> state.schema().expiry().equals(Optional.of(TimeDomain.EVENT_TIME)));
    ToLongFunction<TimeDomain> present =
        presentOf(step, needsWatermark ? ids.stream().map(this::progressOf).toList() : List.of());
    return eachLedger(
        step,
        states,
        (subtask, access) -> {
          StoreResources resources =
              StoreResources.of(
                  new KeyGroups(change.from().keyGroups()),
                  subtask,
                  ids.size(),
                  new MemoryBudget(memoryBytes),
                  ledgers::newSpillStore);
          CellFormat format = new CellFormat(step, access.slots(), stored, present);
          StateStore store =
              new StateStore(access, format, resources, Integer.MAX_VALUE, cell -> {});
          try {
            LedgerEnd end = readLedger(step, subtask, store::recover);
            ExpiryTimers timers = new ExpiryTimers(access.slots(), stored, present);
            store.cells().forEach(cell -> timers.show(cell, eachKey));
            return end;
          } finally {
            store.close();
          }
        });
  }

  /** Takes in the counts and the account of a step that the next generation has no ledger for. */
  void skip(String step) {
    eachLedger(
        step, List.of(), (subtask, access) -> readLedger(step, subtask, (changes, sequence) -> {}));
  }

  /** The time from which a step's entries live, if they are given their time to live now. */
  ToLongFunction<TimeDomain> presentOf(String step, List<Progress> progress) {
    OptionalLong watermark =
        progress.stream()
            .mapToLong(old -> old.watermark().time())
            .filter(time -> time > Long.MIN_VALUE && time != Watermark.UNTIMED)
            .max();
    return domain ->
        domain == TimeDomain.PROCESSING_TIME
            ? now
            : watermark.orElseThrow(
                () ->
                    new ApusException(
                        "Step '%s' has no watermark yet, from which its state could live in event time. Add that time to live once the job has run."
                            .formatted(step)));
  }

  /** A sink's marks outlast a generation, whichever stages it is in, but are under its name. */
  List<SinkState> sinkStatesOf(String sink) {
    return change.from().step(sink).stream()
        .filter(old -> old.kind() == StepKind.SINK && change.renames().oldStep(sink).equals(sink))
        .flatMap(old -> ledgersOf(old.stage()).stream())
        .map(
            id ->
                sinkStates
                    .computeIfAbsent(id, unread -> endOf(id, /* hasSink= */ true).sink)
                    .inherited())
        .toList();
  }

  private Remains eachLedger(
      String step,
      List<StateDescriptor> states,
      BiFunction<Integer, StateAccess, LedgerEnd> reader) {
    List<String> ids = ledgersOf(step);
    List<Cell> operators = new ArrayList<>();
    List<Progress> progress = new ArrayList<>();
    Commit.Totals totals = Commit.Totals.NONE;
    for (int subtask = 0; subtask < ids.size(); subtask++) {
      StateAccess access = StateAccess.withoutHandles(step, states);
      LedgerEnd end = reader.apply(subtask, access);
      operators.add(access.operator());
      progress.add(end.progress);
      totals = totals.plus(end.totals);
      counts = counts.plus(end.counts);
      sinkStates.put(ids.get(subtask), end.sink);
    }
    return new Remains(operators, progress, totals);
  }

  private LedgerEnd readLedger(String step, int subtask, ObjLongConsumer<StateDelta> state) {
    LedgerEnd end = new LedgerEnd(hasSink(step), state, account);
    ledgers.read(ledgersOf(step).get(subtask), end);
    return end;
  }

  private List<StateSchema> storedStatesOf(String step) {
    return change.from().step(step).map(StoredStep::states).orElse(List.of());
  }

  private List<String> ledgersOf(String step) {
    return change
        .from()
        .step(step)
        .map(old -> change.ledgersOf(graph.name(), old))
        .orElse(List.of());
  }

  private boolean hasSink(String stage) {
    return change.from().steps().stream()
        .anyMatch(step -> step.kind() == StepKind.SINK && step.stage().equals(stage));
  }

  private Progress progressOf(String id) {
    return endOf(id, /* hasSink= */ false).progress;
  }

  private LedgerEnd endOf(String id, boolean hasSink) {
    LedgerEnd end = new LedgerEnd(hasSink, (changes, sequence) -> {}, affected -> {});
    ledgers.read(id, end);
    return end;
  }

  /** Where one ledger stands after the records that it has been given. */
  private final class LedgerEnd implements Consumer<LedgerRecord> {
    private final boolean hasSink;
    private final Consumer<List<Affected>> affected;
    private final ObjLongConsumer<StateDelta> state;
    Progress progress = Progress.NONE;
    Counts counts = Counts.NONE;
    Commit.Totals totals = Commit.Totals.NONE;
    SinkState sink = SinkState.atStartOf(change.from().generation());

    LedgerEnd(
        boolean hasSink, ObjLongConsumer<StateDelta> state, Consumer<List<Affected>> affected) {
      this.affected = affected;
      this.hasSink = hasSink;
      this.state = state;
    }

    @Override
    public void accept(LedgerRecord record) {
      Commit commit = Commit.fromBytes(record.payload());
      affected.accept(commit.affected());
      totals = commit.totalsAfter(record.payload().length);
      sink = hasSink ? sink.after(commit, change.from().generation()) : sink;
      commit
          .checkpoint()
          .ifPresent(
              checkpoint -> {
                state.accept(checkpoint.changes(), record.sequence());
                progress = checkpoint.progress();
                counts = checkpoint.counts();
              });
    }
  }
}
