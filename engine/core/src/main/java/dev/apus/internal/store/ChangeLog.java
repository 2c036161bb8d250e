package dev.apus.internal.store;

import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.schema.Damage;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Collected;
import dev.apus.internal.state.Prefetch;
import dev.apus.internal.state.StateAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The changes that have yet to go into a ledger record. Each entry is a header, the key and the
 * cell's slots. The header has the key's length (or says that this is the operator's cell), and
 * whether the entry replaces the whole cell; so an empty replacement deletes a key.
 */
public final class ChangeLog {
  private static final int OPERATOR = 0;

  private final StateAccess access;
  private final CellFormat format;
  private final List<Cell> changed = new ArrayList<>();
  private final Prefetch prefetch = new Prefetch();
  private Encoder encoded = new Encoder();

  public ChangeLog(StateAccess access, CellFormat format) {
    this.access = access;
    this.format = format;
  }

  /** Notes that a key's cell has changed, without encoding it yet. */
  void note(Cell cell) {
    if (!cell.listedAsChanged) {
      cell.listedAsChanged = true;
      changed.add(cell);
    }
  }

  /** Encodes the changes of the cells noted, after which each of them equals its ledger. */
  void encodeNoted(Consumer<Cell> afterEach) {
    Cell[] cells = changed.toArray(new Cell[0]);
    for (int i = 0; i < cells.length; i++) {
      prefetch.ahead(cells, i);
      Cell cell = cells[i];
      cell.listedAsChanged = false;
      encodeChanges(cell, false);
      afterEach.accept(cell);
    }
    changed.clear();
    access.unencodedBytes = 0;
  }

  void encodeChanges(Cell cell, boolean isOperator) {
    boolean empty = cell.isEmpty();
    if (cell.inLedger && !empty) {
      writeHeader(cell, isOperator, false);
      format.writeChanges(cell, isOperator, encoded);
    } else if (cell.inLedger || !empty) {
      encodeWhole(cell, isOperator);
    }
    cell.inLedger = !empty;
    for (int slot = 0; slot < cell.slots.length; slot++) {
      if ((cell.changedSlots & 1L << slot) != 0 && cell.slots[slot] instanceof Collected entries) {
        entries.markWritten();
      }
    }
    cell.changedSlots = 0;
  }

  public void encodeWhole(Cell cell, boolean isOperator) {
    writeHeader(cell, isOperator, true);
    format.writeAll(cell, isOperator, encoded);
  }

  /** As {@link #encodeWhole}, for slots that {@link CellFormat#writeAll} has written already. */
  void addWhole(Cell key, byte[] slots) {
    writeHeader(key, false, true);
    encoded.writeRaw(slots, 0, slots.length);
  }

  public int encodedBytes() {
    return encoded.size();
  }

  /** A guess at the size that the changes will have once all are encoded. */
  long expectedBytes() {
    return encoded.size() + access.unencodedBytes;
  }

  public byte[] take() {
    byte[] bytes = encoded.toByteArray();
    // Room that is mostly used is kept, since growing it again would copy each change twice more.
    encoded = bytes.length < encoded.array().length / 4 ? new Encoder() : encoded;
    encoded.reset();
    return bytes;
  }

  /** Applies what {@link #take} gave, to the cells of a store. */
  void apply(byte[] changes, Cells cells, Cell operator) {
    Decoder in = new Decoder(changes);
    try {
      while (in.hasMore()) {
        applyEntry(in, cells, operator);
      }
    } catch (CodecException e) {
      throw Damage.inValues("The state of step '" + format.step() + "'", e);
    }
  }

  private void applyEntry(Decoder in, Cells cells, Cell operator) {
    int header = in.readCount();
    boolean isOperator = header / 2 == OPERATOR;
    Cell cell = isOperator ? operator : cells.cell(in.readRaw(header / 2 - 1));
    if (!isOperator) {
      cells.enter(cell);
    }
    if (header % 2 == 1) {
      cell.clear();
    }
    format.read(cell, isOperator, in);
    cell.inLedger = true;
    cell.unsettled = true;
    cell.spillIsCurrent = false;
    if (!isOperator) {
      cells.leave(cell);
    }
  }

  private void writeHeader(Cell cell, boolean isOperator, boolean whole) {
    byte[] key = cell.key();
    encoded.writeCount(2 * (isOperator ? OPERATOR : key.length + 1) + (whole ? 1 : 0));
    encoded.writeRaw(key, 0, key.length);
  }
}
