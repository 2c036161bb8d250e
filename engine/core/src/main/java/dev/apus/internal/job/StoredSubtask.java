package dev.apus.internal.job;

import dev.apus.internal.commit.Checkpoint;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.state.Slot;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.StateSchema;
import dev.apus.internal.store.Budget;
import dev.apus.internal.store.CellFormat;
import dev.apus.internal.store.Residence;
import dev.apus.internal.store.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The ledger of one subtask that has users' state, as it is read from outside. */
record StoredSubtask(String job, Layout layout, StoredStep step, int index) {
  static List<StoredSubtask> allOf(String job, Layout layout) {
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
  Coverage survey(Consumer<Consumer<LedgerRecord>> reader) {
    Coverage coverage =
        new Coverage(
            residence(
                0,
                () -> {
                  throw new IllegalStateException("A survey holds no cells");
                }));
    reader.accept(coverage::add);
    return coverage;
  }

  /** The states that {@code access} declares, as of the last checkpoint up to a time. */
  Optional<StateStore> load(Archive archive, StateAccess access, long time, long memoryBytes) {
    // What is spilled is written as it is declared, which need not be how it was stored.
    List<StateSchema> schemas = new ArrayList<>(step.states());
    List<Slot> slots = access.slots();
    slots.forEach(slot -> schemas.add(slot.declaration.schema()));
    Residence residence = residence(memoryBytes, archive::newSpillStore);
    CellFormat format = new CellFormat(step.name(), slots, schemas);
    StateStore store = new StateStore(access, format, residence, Integer.MAX_VALUE, cell -> {});
    Coverage coverage = new Coverage(residence);
    boolean whole = false;
    try {
      archive.read(
          ledgerId(),
          record ->
              coverage
                  .add(record)
                  .filter(checkpoint -> Coverage.timeOf(checkpoint) <= time)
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
    access.watermark = checkpoint.progress().watermark().time();
  }

  private Residence residence(long memoryBytes, Supplier<SpillStore> spill) {
    KeyGroups groups = new KeyGroups(layout.keyGroups());
    return step.keys().isEmpty()
        ? new Residence(groups, 0, 0, new Budget(0), spill)
        : Residence.of(groups, index, step.parallelism(), new Budget(memoryBytes), spill);
  }
}
