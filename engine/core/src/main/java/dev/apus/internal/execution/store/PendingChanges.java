package dev.apus.internal.execution.store;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.CollectionContent;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.execution.state.StateAccess;
import java.util.Arrays;

/**
 * The changes that have yet to go into a ledger record. Each entry is a header, the key and the
 * cell's slots. The header has the key's length (or says that this is the operator's cell), and
 * whether the entry replaces the whole cell; so an empty replacement deletes a key.
 */
public final class PendingChanges {
  private static final int OPERATOR = 0;

  private final StateAccess access;
  private final CellFormat format;

  /** The numbers of the cells that have changed. */
  private int[] changed = new int[Prefetch.BLOCK];

  private int changedCount;
  private final long rowBytes;
  private final Prefetch prefetch = new Prefetch();
  private Encoder encoded = new Encoder();

  public PendingChanges(StateAccess access, CellFormat format) {
    this.access = access;
    this.format = format;
    rowBytes = access.encodedBytesOfRow();
  }

  /** Notes that a key's cell has changed, without encoding it yet. */
  void note(Cell cell) {
    if (!cell.is(Cell.LISTED_AS_CHANGED)) {
      cell.set(Cell.LISTED_AS_CHANGED, true);
      cell.set(Cell.SPILL_IS_CURRENT, false);
      if (changedCount == changed.length) {
        changed = Arrays.copyOf(changed, 2 * changedCount);
      }
      changed[changedCount++] = cell.number;
    }
  }

  /** Encodes the changes of the cells noted, after which each of them equals its ledger. */
  void encodeNoted(CellStore cells) {
    for (int from = 0; from < changedCount; from += Prefetch.BLOCK) {
      Cell[] block = new Cell[Math.min(Prefetch.BLOCK, changedCount - from)];
      for (int i = 0; i < block.length; i++) {
        block[i] = cells.numbered(changed[from + i]);
      }
      prefetch.rows(block, 0, block.length);
      prefetch.contents(block, 0, block.length);
      for (Cell cell : block) {
        cell.set(Cell.LISTED_AS_CHANGED, false);
        encodeChanges(cell, false);
        cells.encoded(cell);
      }
    }
    changedCount = 0;
    access.markEncoded();
  }

  void encodeChanges(Cell cell, boolean isOperator) {
    boolean empty = cell.isEmpty();
    if (cell.is(Cell.IN_LEDGER) && !empty) {
      writeHeader(cell.key(), isOperator, false);
      format.writeChanges(cell, isOperator, encoded);
    } else if (cell.is(Cell.IN_LEDGER) || !empty) {
      encodeWhole(cell, isOperator);
    }
    cell.set(Cell.IN_LEDGER, !empty);
    for (int slot = 0; slot < cell.slotCount(); slot++) {
      if (cell.hasChanged(slot) && cell.content(slot) instanceof CollectionContent entries) {
        entries.markWritten();
      }
    }
    cell.forgetChanges();
  }

  /** Encodes a cell's changed slots, to be laid over whatever else the ledger has for its key. */
  public void encodeOver(Cell cell) {
    cell.set(Cell.IN_LEDGER, true);
    encodeChanges(cell, false);
  }

  public void encodeWhole(Cell cell, boolean isOperator) {
    writeHeader(cell.key(), isOperator, true);
    format.writeAll(cell, isOperator, encoded);
  }

  /** As {@link #encodeWhole}, for slots that {@link CellFormat#writeAll} has written already. */
  void addWhole(byte[] key, byte[] slots) {
    writeHeader(key, false, true);
    encoded.writeRaw(slots, 0, slots.length);
  }

  public int encodedBytes() {
    return encoded.size();
  }

  /** A guess at the size that the changes will have once all are encoded. */
  long expectedBytes() {
    return encoded.size() + access.unencodedBytes() + changedCount * rowBytes;
  }

  public byte[] take() {
    byte[] bytes = encoded.toByteArray();
    // Room that is mostly used is kept, since growing it again would copy each change twice more.
    encoded = bytes.length < encoded.array().length / 4 ? new Encoder() : encoded;
    encoded.reset();
    return bytes;
  }

  /** Applies what {@link #take} gave, to the cells of a store. */
  void apply(byte[] changes, CellStore cells, Cell operator) {
    Decoder in = new Decoder(changes);
    try {
      while (in.hasMore()) {
        applyEntry(in, cells, operator);
      }
    } catch (CodecException e) {
      throw damage(e);
    }
  }

  /**
   * Adds the keys' entries of what {@link #take} gave to the changes of another format. The
   * operator's entries are applied to its cell instead.
   */
  void convert(byte[] changes, PendingChanges target) {
    Decoder in = new Decoder(changes);
    try {
      while (in.hasMore()) {
        convertEntry(changes, in, target);
      }
    } catch (CodecException e) {
      throw damage(e);
    }
  }

  private void convertEntry(byte[] changes, Decoder in, PendingChanges target) {
    int start = in.position();
    int header = in.readCount();
    if (header / 2 == OPERATOR) {
      read(header, access.operator(), in);
      return;
    }
    in.skip(header / 2 - 1);
    target.encoded.writeRaw(changes, start, in.position() - start);
    format.convert(changes, in, target.format, target.encoded);
  }

  private void applyEntry(Decoder in, CellStore cells, Cell operator) {
    int header = in.readCount();
    if (header / 2 == OPERATOR) {
      read(header, operator, in);
      return;
    }
    Cell cell = cells.cell(in.readRaw(header / 2 - 1));
    cells.enter(cell);
    read(header, cell, in);
    cells.leave(cell);
  }

  private void read(int header, Cell cell, Decoder in) {
    if (header % 2 == 1) {
      cell.clear();
    }
    format.read(cell, header / 2 == OPERATOR, in);
    cell.set(Cell.IN_LEDGER, true);
    cell.set(Cell.UNSETTLED, true);
    cell.set(Cell.SPILL_IS_CURRENT, false);
  }

  private ApusException damage(CodecException cause) {
    return Damage.inValues("The state of step '" + format.step() + "'", cause);
  }

  private void writeHeader(byte[] key, boolean isOperator, boolean whole) {
    encoded.writeCount(2 * (isOperator ? OPERATOR : key.length + 1) + (whole ? 1 : 0));
    encoded.writeRaw(key, 0, key.length);
  }
}
