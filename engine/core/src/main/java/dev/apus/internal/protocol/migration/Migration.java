package dev.apus.internal.protocol.migration;

import dev.apus.internal.contracts.util.JobIds;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.execution.commit.SinkState;
import dev.apus.internal.execution.commit.VisitProgress;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.PendingChanges;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.protocol.manifest.LayoutChange;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Watermark;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a drained job's state into the ledgers of its next generation. Nothing old is changed, so
 * it may be broken off at any point.
 */
public final class Migration {
  private static final Logger LOG = LoggerFactory.getLogger(Migration.class);

  private final Graph graph;
  private final Manifest drained;
  private final LayoutChange change;
  private final long now;
  private final Runnable checkOwnership;
  private final KeyGroups keyGroups;

  public Migration(
      Graph graph, Manifest drained, LayoutChange change, long now, Runnable checkOwnership) {
    this.graph = graph;
    this.drained = drained;
    this.change = change;
    this.now = now;
    this.checkOwnership = checkOwnership;
    keyGroups = new KeyGroups(change.to().keyGroups());
  }

  /** What earlier attempts left is erased first, since it may be what filled the disk. */
  public void run(LedgerAccess ledgers, long memoryBytes) {
    drained.obsolete().forEach(ledgers::erase);
    AffectedAccount account = new AffectedAccount(ledgers, graph.name(), change);
    rebuildMirrors(ledgers, memoryBytes);
    OldLedgers old = new OldLedgers(graph, change, ledgers, account::add, memoryBytes, now);
    for (StoredStep step : change.from().steps()) {
      if (change.to().step(step.name()).filter(StoredStep::hasLedger).isEmpty()) {
        old.skip(step.name());
      }
    }
    // The first step goes last, to be given the counts of all the old ledgers.
    List<StoredStep> steps = change.to().steps();
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (steps.get(i).hasLedger()) {
        new NewLedgers(steps.get(i), ledgers).fillFrom(old, i == 0);
      }
    }
    long affected = account.finish();
    if (affected > 0) {
      LOG.warn(
          "Job '{}' has gone on with changed Swift code, which affects {} keys or ranges of input. JournalReader.affected and the command 'affected' list them.",
          graph.name(),
          affected);
    }
  }

  /** All are emptied before any is filled, since two may share a destination. */
  private void rebuildMirrors(LedgerAccess ledgers, long memoryBytes) {
    int generation = change.to().generation();
    String id = JobIds.of(KeyWords.hash(now) + generation);
    List<MirrorRebuild> rebuilds =
        drained.restores().staleMirrors().stream()
            .map(change.renames()::newStep)
            .filter(graph.repairs().mirrors()::containsKey)
            .map(
                mirror ->
                    new MirrorRebuild(
                        graph, graph.stepNamed(mirror), id, generation, checkOwnership))
            .toList();
    rebuilds.forEach(MirrorRebuild::clear);
    for (MirrorRebuild rebuild : rebuilds) {
      rebuild.fillFrom(new OldLedgers(graph, change, ledgers, affected -> {}, memoryBytes, now));
    }
  }

  /** Those of one step. */
  private final class NewLedgers {
    private final StoredStep stored;
    private final Step step;
    private final List<StateSlot> slots;
    private final List<LedgerAccess.LedgerWriter> writers;
    private final KeyedChanges changes;

    NewLedgers(StoredStep stored, LedgerAccess ledgers) {
      this.stored = stored;
      step = graph.step(stored.name()).orElseThrow();
      StateAccess target = StateAccess.withoutHandles(step.name(), step.states());
      slots = target.slots();
      CellFormat format = new CellFormat(step.name(), slots, stored.states());
      changes = new KeyedChanges(target, format, keyGroups, stored.parallelism(), this::append);
      writers = change.to().ledgerIds(graph.name(), stored).stream().map(ledgers::create).toList();
      // A successor may have erased them already, and nobody would erase them again.
      checkOwnership.run();
    }

    void fillFrom(OldLedgers old, boolean takesCounts) {
      OldLedgers.Remains remains = moveKeys(old);
      for (InitialState initial : change.loads()) {
        if (initial.step().equals(step.name())) {
          new StateLoader(
                  step, stored, initial, keyGroups, old.presentOf(step.name(), remains.progress()))
              .load(this::append);
        }
      }
      List<SinkState> sinks =
          change.to().steps().stream()
              .filter(sink -> sink.kind() == StepKind.SINK && sink.stage().equals(step.name()))
              .flatMap(sink -> old.sinkStatesOf(sink.name()).stream())
              .toList();
      for (int subtask = 0; subtask < stored.parallelism(); subtask++) {
        PendingChanges pending = changes.ofSubtask(subtask);
        pending.encodeWhole(
            OperatorStateRepartitioner.of(
                step.name(),
                slots,
                remains.operators(),
                subtask,
                stored.parallelism(),
                change.to().assignmentOf(step.name())),
            true);
        boolean first = subtask == 0;
        writers
            .get(subtask)
            .finish(
                record(
                    StateDelta.of(pending.take()),
                    inherited(remains.progress(), subtask),
                    first && takesCounts ? old.counts() : Counts.NONE,
                    first ? remains.totals() : Commit.Totals.NONE,
                    sinks.stream().skip(subtask).findFirst()));
      }
    }

    /** A conversion would carry along all that an old ledger keeps only as history. */
    private OldLedgers.Remains moveKeys(OldLedgers old) {
      boolean hasHistory = drained.history().isKept() || graph.keepsHistory(/* byDefault= */ false);
      if (!hasHistory && old.canConvert(stored, step.states())) {
        return old.convert(stored, step.states(), this::append);
      }
      OldLedgers.Remains remains =
          old.read(
              step.name(), step.states(), cell -> changes.of(cell.key()).encodeWhole(cell, false));
      changes.flush();
      return remains;
    }

    private void append(StateDelta state, int subtask) {
      writers
          .get(subtask)
          .append(record(state, Progress.NONE, Counts.NONE, Commit.Totals.NONE, Optional.empty()));
    }

    /** A source's watermark follows from its partitions. An end holds unless the steps changed. */
    private Progress inherited(List<Progress> progress, int subtask) {
      boolean ended =
          !progress.isEmpty()
              && progress.stream().allMatch(old -> old.watermark().hasEnded())
              && StartPlan.shapes(change.from()).equals(StartPlan.shapes(change.to()));
      LongSummaryStatistics times =
          progress.stream()
              .mapToLong(old -> old.watermark().time())
              .filter(time -> time < Watermark.UNTIMED && stored.kind() != StepKind.SOURCE)
              .summaryStatistics();
      // A key may not go back in time. Without keys, any subtask may now get the slowest input.
      long watermark =
          times.getCount() == 0
              ? Long.MIN_VALUE
              : stored.keys().isPresent() ? times.getMax() : times.getMin();
      long nextPassAt =
          progress.stream()
              .map(Progress::visits)
              .mapToLong(old -> old.cursor().isPresent() ? 0 : old.nextPassAt())
              .min()
              .orElse(0);
      VisitProgress visits =
          progress.size() == stored.parallelism()
              ? progress.get(subtask).visits()
              : new VisitProgress(Optional.empty(), false, nextPassAt);
      return Progress.inherited(
          progress.stream().mapToLong(Progress::clock).max().orElse(0),
          ended ? Watermark.END : watermark,
          visits);
    }
  }

  private static byte[] record(
      StateDelta state,
      Progress progress,
      Counts counts,
      Commit.Totals totals,
      Optional<SinkState> sink) {
    Checkpoint checkpoint = new Checkpoint(0, new long[0], progress, counts, state);
    return new Commit(
            new long[0], totals, Optional.of(checkpoint), Optional.empty(), sink, List.of())
        .toBytes();
  }
}
