package dev.apus.internal.execution.store;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateSlot;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** All the state of one subtask, and its way into the ledger and back. */
public final class StateStore {
  private final Cell operator;
  private final List<StateSlot> operatorSlots;
  private final CellFormat format;
  private final PendingChanges pending;
  private final CellStore cells;
  private final Compactor cleaner;

  /**
   * Starts empty.
   *
   * @param passivate takes a cell's entity away, before the cell is spilled
   */
  public StateStore(
      StateAccess access,
      CellFormat format,
      StoreResources resources,
      int minSweepBytes,
      Consumer<Cell> passivate) {
    this.format = format;
    operator = access.operator();
    operatorSlots = access.slots().stream().filter(slot -> !slot.keyed).toList();
    pending = new PendingChanges(access, format);
    cells = new CellStore(resources, access.slots(), format, pending, passivate);
    cleaner = new Compactor(resources, minSweepBytes);
  }

  public CellStore cells() {
    return cells;
  }

  public CellFormat format() {
    return format;
  }

  /** A guess at the size of the next {@link #takeChanges}. */
  public long changedBytes() {
    return pending.expectedBytes();
  }

  /** About how much heap the state would take if none of it were spilled. */
  public long weight() {
    long weight = cells.totalWeight();
    for (StateSlot slot : operatorSlots) {
      Object content = operator.content(slot.index);
      weight += content == null ? 0 : slot.weigh(content);
    }
    return weight;
  }

  /** Earns cleaning, for bytes that went into the ledger beside the state. */
  public void earnCleaning(long appendedBytes) {
    cleaner.earn(appendedBytes);
  }

  /** Whether more cleaning has been earned than one record will do. */
  public boolean isCleaningOverdue() {
    return cleaner.isOverdue();
  }

  /** All that has changed since the last call, and whatever cleaning is due. */
  public StateDelta takeChanges() {
    pending.encodeNoted(cells);
    if (operator.hasChanged()) {
      pending.encodeChanges(operator, true);
    }
    cleaner.earnForChanges(pending.encodedBytes(), cells.totalWeight());
    Optional<StateDelta.Sweep> sweep =
        cleaner.isDue(cells)
            ? Optional.of(cleaner.sweep(cells, operator, pending))
            : Optional.empty();
    return new StateDelta(pending.take(), sweep);
  }

  /** Notes the record that holds what {@link #takeChanges} gave. */
  public void written(StateDelta changes, long sequence) {
    changes.sweep().ifPresent(sweep -> cleaner.written(sweep, sequence));
  }

  public void recover(StateDelta changes, long sequence) {
    pending.apply(changes.cells(), cells, operator);
    cleaner.earnLater(changes.cells().length, cells.totalWeight());
    changes.sweep().ifPresent(sweep -> cleaner.recovered(sweep, sequence));
  }

  /** The first record that the state still needs. */
  public long keepFrom() {
    return cleaner.keepFrom();
  }

  public void close() {
    cells.close();
  }
}
