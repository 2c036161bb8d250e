package dev.apus.internal.state;

import org.jspecify.annotations.Nullable;

/** One state's place in the cells of one subtask. */
public final class Slot {
  /** A cell tracks its changed slots in the bits of a long. */
  static final int MAX_PER_CELL = Long.SIZE;

  private static final int ENTRY_OVERHEAD_BYTES = 40;
  private static final int ENTRY_FRAMING_BYTES = 8;

  public final Declaration declaration;
  public final int index;
  public final boolean keyed;
  public final StateKind.Shape shape;

  /**
   * For the {@link UndoLog}: the last call that replaced a value here, and what was there before.
   */
  long replacedIn;

  @Nullable Object replaced;
  private long entryBytes = -1;

  Slot(Declaration declaration, int index) {
    this.declaration = declaration;
    this.index = index;
    this.keyed = declaration.kind().isKeyed();
    this.shape = declaration.kind().shape();
  }

  /** Takes one entry's encoded size into the running average. */
  public void observe(long encodedBytes) {
    entryBytes = entryBytes < 0 ? encodedBytes : (7 * entryBytes + encodedBytes) / 8;
  }

  /** About how many bytes some entries take in a ledger. */
  long encodedBytes(int entries) {
    return entries * (Math.max(0, entryBytes) + ENTRY_FRAMING_BYTES);
  }

  /** About how much heap this slot's content takes. */
  public long weigh(Object content) {
    long entryWeight = ENTRY_OVERHEAD_BYTES + entryBytes * 3 / 2;
    return shape == StateKind.Shape.VALUE ? entryWeight : ((Collected) content).weigh(entryWeight);
  }
}
