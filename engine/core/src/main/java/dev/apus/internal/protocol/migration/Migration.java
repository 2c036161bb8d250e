package dev.apus.internal.protocol.migration;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.SinkState;
import dev.apus.internal.execution.commit.VisitProgress;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.execution.store.PendingChanges;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Writes a drained job's state into the ledgers of its next generation, one old subtask at a time
 * and within a memory budget. Nothing old is changed, so it may be broken off at any point.
 */
public final class Migration {
  private static final int RECORD_BYTES = 1 << 20;
  private static final Progress NO_PROGRESS =
      Progress.inherited(0, Long.MIN_VALUE, VisitProgress.NONE);

  private final Graph graph;
  private final JobLayout from;
  private final JobLayout to;
  private final List<String> remains;
  private final Runnable checkOwnership;
  private final KeyGroups keyGroups;
  private Counts counts = Counts.NONE;

  /** How the sink of each old ledger that has been read was left. */
  private final Map<String, SinkState> sinkStates = new HashMap<>();

  /** What earlier attempts left is erased first, since it may be what filled the disk. */
  public Migration(
      Graph graph, JobLayout from, JobLayout to, List<String> remains, Runnable checkOwnership) {
    this.checkOwnership = checkOwnership;
    this.remains = remains;
    this.graph = graph;
    this.from = from;
    this.to = to;
    keyGroups = new KeyGroups(to.keyGroups());
  }

  public void run(LedgerAccess ledgers, long memoryBytes) {
    remains.forEach(ledgers::erase);
    for (StoredStep old : from.steps()) {
      if (to.step(old.name()).filter(StoredStep::hasLedger).isEmpty()) {
        new Handover(old.name(), List.of(), ledgers, memoryBytes).readOld(cell -> {});
      }
    }
    // The first step goes last, to be given the counts of all the old ledgers.
    for (int i = to.steps().size() - 1; i >= 0; i--) {
      StoredStep step = to.steps().get(i);
      if (step.hasLedger()) {
        new Handover(
                step.name(), graph.step(step.name()).orElseThrow().states(), ledgers, memoryBytes)
            .writeNew(step, i == 0);
      }
    }
  }

  /** The migration of one step. */
  private final class Handover {
    private final String name;
    private final List<StateDescriptor> states;
    private final LedgerAccess ledgers;
    private final long memoryBytes;
    private final List<Cell> operators = new ArrayList<>();
    private final List<Progress> progress = new ArrayList<>();
    private Commit.Totals totals = Commit.Totals.NONE;
    private int receiver;

    Handover(String name, List<StateDescriptor> states, LedgerAccess ledgers, long memoryBytes) {
      this.name = name;
      this.states = states;
      this.ledgers = ledgers;
      this.memoryBytes = memoryBytes;
    }

    void writeNew(StoredStep step, boolean takesCounts) {
      StateAccess target = StateAccess.withoutHandles(name, states);
      List<StateSlot> slots = target.slots();
      PendingChanges pending =
          new PendingChanges(target, new CellFormat(name, slots, step.states()));
      List<LedgerAccess.LedgerWriter> writers =
          to.ledgerIds(graph.name(), step).stream().map(ledgers::create).toList();
      // A successor may have erased them already, and nobody would erase them again.
      checkOwnership.run();
      Runnable flush =
          () -> {
            if (pending.encodedBytes() > 0) {
              writers
                  .get(receiver)
                  .append(
                      record(
                          pending, NO_PROGRESS, Counts.NONE, Commit.Totals.NONE, Optional.empty()));
            }
          };
      readOld(
          cell -> {
            int owner =
                keyGroups.ownerOf(
                    keyGroups.groupOf(KeyWords.hash(cell.word())), step.parallelism());
            if (owner != receiver || pending.encodedBytes() >= RECORD_BYTES) {
              flush.run();
            }
            receiver = owner;
            pending.encodeWhole(cell, false);
          });
      flush.run();
      List<SinkState> sinks = inheritedSinkStates(step, ledgers);
      for (int subtask = 0; subtask < step.parallelism(); subtask++) {
        pending.encodeWhole(
            OperatorStateRepartitioner.of(
                name, slots, operators, subtask, step.parallelism(), to.assignmentOf(name)),
            true);
        boolean first = subtask == 0;
        writers
            .get(subtask)
            .finish(
                record(
                    pending,
                    inherited(step, subtask),
                    first && takesCounts ? counts : Counts.NONE,
                    first ? totals : Commit.Totals.NONE,
                    sinks.stream().skip(subtask).findFirst()));
      }
    }

    /** Gives every key's cell in order, and keeps the rest of what each old subtask had. */
    void readOld(Consumer<Cell> eachKey) {
      from.step(name)
          .ifPresent(
              old -> {
                List<String> ids = from.ledgerIds(graph.name(), old);
                for (int subtask = 0; subtask < ids.size(); subtask++) {
                  StateAccess access = StateAccess.withoutHandles(name, states);
                  CellFormat format = new CellFormat(name, access.slots(), old.states());
                  StoreResources resources =
                      StoreResources.of(
                          keyGroups,
                          subtask,
                          ids.size(),
                          new MemoryBudget(memoryBytes),
                          ledgers::newSpillStore);
                  StateStore store =
                      new StateStore(access, format, resources, Integer.MAX_VALUE, cell -> {});
                  try {
                    recover(ids.get(subtask), store);
                    store
                        .cells()
                        .pass(
                            KeyCursor.START,
                            cell -> {
                              eachKey.accept(cell);
                              return true;
                            });
                    operators.add(access.operator());
                  } finally {
                    store.close();
                  }
                }
              });
    }

    private void recover(String id, StateStore store) {
      AtomicReference<Checkpoint> last =
          new AtomicReference<>(
              new Checkpoint(0, new long[0], NO_PROGRESS, Counts.NONE, StateDelta.of(new byte[0])));
      AtomicReference<Commit.Totals> written = new AtomicReference<>(Commit.Totals.NONE);
      boolean hasSink =
          from.steps().stream()
              .anyMatch(step -> step.kind() == StepKind.SINK && step.stage().equals(name));
      ledgers.read(
          id,
          record -> {
            Commit commit = Commit.fromBytes(record.payload());
            if (hasSink) {
              noteSinkState(id, commit);
            }
            written.set(commit.totalsAfter(record.payload().length));
            commit
                .checkpoint()
                .ifPresent(
                    checkpoint -> {
                      store.recover(checkpoint.changes(), record.sequence());
                      last.set(checkpoint);
                    });
          });
      progress.add(requireNonNull(last.get()).progress());
      counts = counts.plus(requireNonNull(last.get()).counts());
      totals = totals.plus(requireNonNull(written.get()));
    }

    /** A source's watermark follows from its partitions. An end holds unless the steps changed. */
    private Progress inherited(StoredStep step, int subtask) {
      boolean ended =
          !progress.isEmpty()
              && progress.stream().allMatch(old -> old.watermark().hasEnded())
              && StartPlan.shapes(from).equals(StartPlan.shapes(to));
      LongSummaryStatistics times =
          progress.stream()
              .mapToLong(old -> old.watermark().time())
              .filter(time -> time < Watermark.UNTIMED && step.kind() != StepKind.SOURCE)
              .summaryStatistics();
      // A key may not go back in time. Without keys, any subtask may now get the slowest input.
      long watermark =
          times.getCount() == 0
              ? Long.MIN_VALUE
              : step.keys().isPresent() ? times.getMax() : times.getMin();

      long nextPassAt =
          progress.stream()
              .map(Progress::visits)
              .mapToLong(old -> old.cursor().isPresent() ? 0 : old.nextPassAt())
              .min()
              .orElse(0);
      VisitProgress visits =
          progress.size() == step.parallelism()
              ? progress.get(subtask).visits()
              : new VisitProgress(Optional.empty(), false, nextPassAt);
      return Progress.inherited(
          progress.stream().mapToLong(Progress::clock).max().orElse(0),
          ended ? Watermark.END : watermark,
          visits);
    }
  }

  /** A sink's marks outlast a generation, whichever stages it is in before and after. */
  private List<SinkState> inheritedSinkStates(StoredStep head, LedgerAccess ledgers) {
    return to.steps().stream()
        .filter(step -> step.kind() == StepKind.SINK && step.stage().equals(head.name()))
        .flatMap(sink -> from.step(sink.name()).stream())
        .filter(old -> old.kind() == StepKind.SINK)
        .flatMap(old -> from.ledgerIds(graph.name(), from.step(old.stage()).orElseThrow()).stream())
        .map(id -> lastSinkState(id, ledgers).inherited())
        .toList();
  }

  private SinkState lastSinkState(String id, LedgerAccess ledgers) {
    if (!sinkStates.containsKey(id)) {
      ledgers.read(id, record -> noteSinkState(id, Commit.fromBytes(record.payload())));
    }
    return sinkStates.getOrDefault(id, SinkState.atStartOf(from.generation()));
  }

  private void noteSinkState(String id, Commit commit) {
    SinkState before = sinkStates.getOrDefault(id, SinkState.atStartOf(from.generation()));
    sinkStates.put(id, before.after(commit, from.generation()));
  }

  private static byte[] record(
      PendingChanges pending,
      Progress progress,
      Counts counts,
      Commit.Totals totals,
      Optional<SinkState> sink) {
    Checkpoint checkpoint =
        new Checkpoint(0, new long[0], progress, counts, StateDelta.of(pending.take()));
    return new Commit(new long[0], totals, Optional.of(checkpoint), Optional.empty(), sink)
        .toBytes();
  }
}
