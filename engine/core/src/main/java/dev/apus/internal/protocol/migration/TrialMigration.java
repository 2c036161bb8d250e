package dev.apus.internal.protocol.migration;

import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.DeltaConverter;
import dev.apus.internal.execution.store.PendingChanges;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.manifest.LayoutChange;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Converts a sample of a running job's state as a {@link Migration} would, reads the result back,
 * and writes nothing. So a build that fails on real values is found out while the old one still
 * runs. It also has that code compiled before results wait for it, in an upgrade or a hand-over.
 */
public final class TrialMigration {
  private static final int SAMPLE_BYTES = 16 << 20;
  private static final int PAGE_BYTES = 256 << 10;

  private record Sample(StoredStep step, List<List<LedgerRecord>> pages) {}

  private final Graph graph;
  private final LayoutChange change;
  private final LedgerReader ledgers;

  public TrialMigration(Graph graph, LayoutChange change, LedgerReader ledgers) {
    this.graph = graph;
    this.change = change;
    this.ledgers = ledgers;
  }

  /** Throws what the migration would, if the sample has the cause. */
  public void run() {
    List<StoredStep> kept =
        change.from().steps().stream()
            .filter(old -> old.hasLedger() && !old.states().isEmpty())
            .filter(old -> change.to().step(old.name()).isPresent())
            .toList();
    int count = kept.stream().mapToInt(StoredStep::parallelism).sum();
    List<Sample> samples = new ArrayList<>();
    for (StoredStep old : kept) {
      for (String id : change.ledgersOf(graph.name(), old)) {
        samples.add(new Sample(old, pagesOf(id, Math.max(1, SAMPLE_BYTES / count))));
      }
    }
    samples.removeIf(sample -> sample.pages.isEmpty());
    // Ledgers take turns, since code that is compiled before it has met some state is thrown away.
    int turns = samples.stream().mapToInt(sample -> sample.pages.size()).max().orElse(0);
    for (int turn = 0; turn < turns; turn++) {
      for (Sample sample : samples) {
        convert(sample.step, sample.pages.get(turn % sample.pages.size()));
      }
    }
  }

  private List<List<LedgerRecord>> pagesOf(String id, int bytes) {
    List<List<LedgerRecord>> pages = new ArrayList<>();
    Journal.Range range = ledgers.range(id);
    long next = range.first();
    int left = bytes;
    while (left > 0 && next <= range.last()) {
      List<JournalEntry> page = fetch(id, next, range.last(), Math.min(left, PAGE_BYTES));
      if (page.isEmpty()) {
        break;
      }
      pages.add(LedgerRecord.among(page));
      // A page has at least one whole entry, however large.
      left -=
          page.stream().mapToInt(entry -> JournalEntry.HEADER_BYTES + entry.payload().length).sum();
      next = page.get(page.size() - 1).sequence() + 1;
    }
    return pages;
  }

  /** Empty if the ledger's writer has released these records meanwhile. */
  private List<JournalEntry> fetch(String id, long from, long to, int maxBytes) {
    try {
      return ledgers.fetch(id, from, to, maxBytes);
    } catch (JournalException e) {
      if (e.kind() != JournalException.Kind.FENCED) {
        throw e;
      }
      return List.of();
    }
  }

  private void convert(StoredStep old, List<LedgerRecord> page) {
    Step step = graph.stepNamed(old.name());
    List<StateSchema> next = change.to().step(old.name()).orElseThrow().states();
    StateAccess access = StateAccess.withoutHandles(step.name(), step.states());
    CellFormat format = new CellFormat(step.name(), access.slots(), next);
    KeyGroups groups = new KeyGroups(change.from().keyGroups());
    StateStore store =
        new StateStore(
            access, format, StoreResources.unbounded(groups), Integer.MAX_VALUE, cell -> {});
    List<StateDelta> converted = new ArrayList<>();
    DeltaConverter converter =
        new DeltaConverter(step.name(), access, old.states(), next, converted::add);
    for (LedgerRecord record : page) {
      Commit.fromBytes(record.payload())
          .checkpoint()
          .map(Checkpoint::changes)
          .ifPresent(converter::add);
    }
    converter.flush();
    PendingChanges operator = new PendingChanges(access, format);
    operator.encodeWhole(access.operator(), /* isOperator= */ true);
    converted.add(StateDelta.of(operator.take()));
    // Twice, as a recovery meets keys that it knows as well as new ones.
    Stream.concat(converted.stream(), converted.stream())
        .forEach(delta -> store.recover(StateDelta.of(delta.cells()), 0));
  }
}
