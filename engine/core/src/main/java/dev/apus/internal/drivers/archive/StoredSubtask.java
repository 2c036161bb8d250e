package dev.apus.internal.drivers.archive;

import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The ledger of one subtask that has users' state, as it is read from outside. */
record StoredSubtask(String job, JobLayout layout, StoredStep step, int index) {
  static List<StoredSubtask> allOf(String job, JobLayout layout) {
    return layout.steps().stream()
        .filter(step -> step.hasLedger() && !step.usersStates().isEmpty())
        .flatMap(
            step ->
                IntStream.range(0, step.parallelism())
                    .mapToObj(index -> new StoredSubtask(job, layout, step, index)))
        .toList();
  }

  String ledgerId() {
    return layout.ledgerIds(job, step).get(index);
  }

  /** Goes through the records that a reader gives, without decoding their state. */
  HistoryCoverage scan(Consumer<Consumer<LedgerRecord>> reader) {
    HistoryCoverage coverage =
        new HistoryCoverage(
            resources(
                0,
                () -> {
                  throw new IllegalStateException("A survey holds no cells");
                }));
    reader.accept(coverage::add);
    return coverage;
  }

  /** The states that {@code access} declares, as of the last checkpoint up to a time. */
  Optional<StateStore> load(JournalView archive, StateAccess access, long time, long memoryBytes) {
    // What is spilled is written as it is declared, which need not be how it was stored.
    List<StateSchema> schemas = new ArrayList<>(step.states());
    List<StateSlot> slots = access.slots();
    slots.forEach(slot -> schemas.add(slot.descriptor.schema()));
    StoreResources resources = resources(memoryBytes, archive::newSpillStore);
    CellFormat format = new CellFormat(step.name(), slots, schemas);
    StateStore store = new StateStore(access, format, resources, Integer.MAX_VALUE, cell -> {});
    HistoryCoverage coverage = new HistoryCoverage(resources);
    boolean whole = false;
    try {
      archive.read(
          ledgerId(),
          record ->
              coverage
                  .add(record)
                  .filter(checkpoint -> HistoryCoverage.timeOf(checkpoint) <= time)
                  .ifPresent(checkpoint -> apply(checkpoint, record, store, access)));
      whole = coverage.wholeFrom() <= time && coverage.wholeFrom() < Long.MAX_VALUE;
      return whole ? Optional.of(store) : Optional.empty();
    } finally {
      if (!whole) {
        store.close();
      }
    }
  }

  private static void apply(
      Checkpoint checkpoint, LedgerRecord record, StateStore store, StateAccess access) {
    store.recover(checkpoint.changes(), record.sequence());
    access.setWatermark(checkpoint.progress().watermark().time());
  }

  private StoreResources resources(long memoryBytes, Supplier<SpillStore> spill) {
    KeyGroups groups = new KeyGroups(layout.keyGroups());
    return step.keys().isEmpty()
        ? new StoreResources(groups, 0, 0, new MemoryBudget(0), spill)
        : StoreResources.of(
            groups, index, step.parallelism(), new MemoryBudget(memoryBytes), spill);
  }
}
