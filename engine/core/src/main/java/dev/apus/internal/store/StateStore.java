package dev.apus.internal.store;

import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Slot;
import dev.apus.internal.state.StateAccess;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** All the state of one subtask, and its way into the ledger and back. */
public final class StateStore {
  private final Cell operator;
  private final List<Slot> operatorSlots;
  private final CellFormat format;
  private final ChangeLog log;
  private final Cells cells;
  private final Cleaner cleaner;

  /**
   * Starts empty.
   *
   * @param passivate takes a cell's entity away, before the cell is spilled
   */
  public StateStore(
      StateAccess access,
      CellFormat format,
      Residence residence,
      int minSweepBytes,
      Consumer<Cell> passivate) {
    this.format = format;
    operator = access.operator();
    operatorSlots = access.slots().stream().filter(slot -> !slot.keyed).toList();
    log = new ChangeLog(access, format);
    cells = new Cells(residence, access.slots(), format, log, passivate);
    cleaner = new Cleaner(residence, minSweepBytes);
  }

  public Cells cells() {
    return cells;
  }

  public CellFormat format() {
    return format;
  }

  /** A guess at the size of the next {@link #takeChanges}. */
  public long changedBytes() {
    return log.expectedBytes();
  }

  /** About how much heap the state would take if none of it were spilled. */
  public long weight() {
    long weight = cells.totalWeight();
    for (Slot slot : operatorSlots) {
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
  public Changes takeChanges() {
    log.encodeNoted(cells);
    if (operator.hasChanged()) {
      log.encodeChanges(operator, true);
    }
    cleaner.earn(log.encodedBytes());
    Optional<Changes.Sweep> sweep =
        cleaner.isDue(cells) ? Optional.of(cleaner.sweep(cells, operator, log)) : Optional.empty();
    return new Changes(log.take(), sweep);
  }

  /** Notes the record that holds what {@link #takeChanges} gave. */
  public void written(Changes changes, long sequence) {
    changes.sweep().ifPresent(sweep -> cleaner.written(sweep, sequence));
  }

  public void recover(Changes changes, long sequence) {
    log.apply(changes.cells(), cells, operator);
    cleaner.earn(changes.cells().length);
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
