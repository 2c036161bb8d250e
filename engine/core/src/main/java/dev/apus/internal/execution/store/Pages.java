package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.RowPage;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the rows of one subtask. The lowest vacant one comes first, so that state which shrinks
 * leaves its last pages empty, and those are given back.
 */
final class Pages {
  /** Well below what G1 takes for a humongous object. */
  private static final int PAGE_WORDS = 1 << 13;

  private final int flatWords;
  private final int slotsPerRow;
  private final int rowBits;
  private final BitSet occupied = new BitSet();
  private @Nullable RowPage[] pages = {};
  private int[] rowsInUse = {};

  /** An empty page, for keys that come and go. */
  private @Nullable RowPage spare;

  /** No row before this one is vacant. */
  private int firstVacant;

  Pages(int flatWords, int slotsPerRow) {
    this.flatWords = flatWords;
    this.slotsPerRow = slotsPerRow;
    int rows = Integer.highestOneBit(PAGE_WORDS / (Cell.HEADER_WORDS + flatWords));
    rowBits = Integer.numberOfTrailingZeros(rows);
  }

  /** What a row takes, without what hangs off it. */
  int rowBytes() {
    return Long.BYTES * (Cell.HEADER_WORDS + flatWords) + Integer.BYTES * (slotsPerRow + 2);
  }

  Cell get(int number) {
    return new Cell(requireNonNull(pages[number >>> rowBits]), number);
  }

  /** Null if none of the rows of that page is in use. */
  @Nullable RowPage pageOf(int number) {
    return pages[number >>> rowBits];
  }

  Cell add() {
    int number = occupied.nextClearBit(firstVacant);
    occupied.set(number);
    firstVacant = number + 1;
    int page = number >>> rowBits;
    if (page == pages.length) {
      pages = Arrays.copyOf(pages, 2 * page + 1);
      rowsInUse = Arrays.copyOf(rowsInUse, pages.length);
    }
    if (pages[page] == null) {
      pages[page] = spare == null ? new RowPage(1 << rowBits, flatWords, slotsPerRow) : spare;
      spare = null;
    }
    rowsInUse[page]++;
    return get(number);
  }

  void remove(Cell cell) {
    cell.vacate();
    int page = cell.number >>> rowBits;
    if (--rowsInUse[page] == 0) {
      spare = pages[page];
      pages[page] = null;
    }
    occupied.clear(cell.number);
    firstVacant = Math.min(firstVacant, cell.number);
  }
}
