package dev.apus.internal.execution.store;

import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.state.StateAccess;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Converts the state in one ledger's records for another list of stored states, change by change.
 * That needs no cells, and so no memory and no lookups. The sweeps are kept, so compaction goes on
 * in the new ledger from where it stood. The operator's state is only read, into its cell.
 */
public final class DeltaConverter {
  private static final int RECORD_BYTES = 1 << 20;

  private final PendingChanges stored;
  private final PendingChanges converted;
  private final Consumer<StateDelta> records;
  private Optional<StateDelta.Sweep> sweep = Optional.empty();

  public DeltaConverter(
      String step,
      StateAccess access,
      List<StateSchema> from,
      List<StateSchema> to,
      Consumer<StateDelta> records) {
    stored = new PendingChanges(access, new CellFormat(step, access.slots(), from));
    converted = new PendingChanges(access, new CellFormat(step, access.slots(), to));
    this.records = records;
  }

  /** Records are joined but never split, since a sweep vouches for the record that it is in. */
  public void add(StateDelta delta) {
    if (sweep.isPresent() && delta.sweep().filter(next -> !next.follows(sweep.get())).isPresent()) {
      flush();
    }
    stored.convert(delta.cells(), converted);
    delta.sweep().ifPresent(next -> sweep = Optional.of(sweep.map(next::joinedTo).orElse(next)));
    if (converted.encodedBytes() >= RECORD_BYTES) {
      flush();
    }
  }

  public void flush() {
    if (converted.encodedBytes() > 0 || sweep.isPresent()) {
      records.accept(new StateDelta(converted.take(), sweep));
      sweep = Optional.empty();
    }
  }
}
