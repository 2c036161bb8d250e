package dev.apus.internal.execution.state;

import org.jspecify.annotations.Nullable;

/**
 * The rows of some {@link Cell cells}. What is flat lies in words, which give the garbage collector
 * nothing to trace, and the rest hangs off its row. A page never moves, and nor does a row.
 */
public final class RowPage {
  final long[] words;
  final int width;

  /** For each row, the contents of its slots as far as the last that is not flat. */
  final @Nullable Object[] slots;

  final int slotsPerRow;

  /** A bit for each slot that any row has had content in, which a flat one never has. */
  long slotsWithContent;

  private final int rows;

  /** Each is made when a row first needs it. */
  private byte @Nullable [] @Nullable [] longKeys;

  private @Nullable Object @Nullable [] entities;

  public RowPage(int rows, int flatWords, int slotsPerRow) {
    this.rows = rows;
    this.slotsPerRow = slotsPerRow;
    width = Cell.HEADER_WORDS + flatWords;
    words = new long[rows * width];
    slots = new Object[rows * slotsPerRow];
  }

  /** The row of a cell's number, whose upper bits name the page. The rows are a power of two. */
  int rowOf(int number) {
    return number & (rows - 1);
  }

  /** Reads both ends and the middle of a row, see {@link Prefetch}. */
  public long touch(int number) {
    int at = rowOf(number) * width;
    return words[at] + words[at + width / 2] + words[at + width - 1];
  }

  /** Reads a row's long key, if it has one. */
  public int touchLongKey(int number) {
    return Prefetch.lastOf(longKey(rowOf(number)));
  }

  void setContent(int row, int slot, @Nullable Object content) {
    slotsWithContent |= 1L << slot;
    slots[row * slotsPerRow + slot] = content;
  }

  byte @Nullable [] longKey(int row) {
    return longKeys == null ? null : longKeys[row];
  }

  void setLongKey(int row, byte @Nullable [] key) {
    longKeys = longKeys == null ? new byte[rows][] : longKeys;
    longKeys[row] = key;
  }

  @Nullable Object entity(int row) {
    return entities == null ? null : entities[row];
  }

  void setEntity(int row, @Nullable Object link) {
    entities = entities == null ? new Object[rows] : entities;
    entities[row] = link;
  }
}
