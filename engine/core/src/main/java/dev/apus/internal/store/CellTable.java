package dev.apus.internal.store;

import dev.apus.internal.sharding.Keys;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Prefetch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells that a subtask has in memory. Each key group has an index of its own, so that growing
 * one is a short pause, and a pass can take one group at a time.
 */
final class CellTable {
  /** An index is between an eighth and a half full, and mostly about a third. */
  private static final int INDEX_BYTES_PER_KEY = 3 * Long.BYTES;

  private final Residence residence;
  private final Pages pages;
  private final KeyIndex[] indexes;
  private final long[] hashes = new long[Prefetch.BLOCK];
  private final Prefetch prefetch = new Prefetch();

  CellTable(Residence residence, int flatWords, int slotsPerRow) {
    this.residence = residence;
    pages = new Pages(flatWords, slotsPerRow);
    indexes = new KeyIndex[residence.end() - residence.first()];
    Arrays.setAll(indexes, unused -> new KeyIndex(pages));
  }

  int bytesPerCell() {
    return pages.rowBytes() + INDEX_BYTES_PER_KEY;
  }

  Cell get(int number) {
    return pages.get(number);
  }

  @Nullable Cell get(long word, byte @Nullable [] longKey) {
    long hash = Keys.hash(word);
    return indexOf(hash).get(hash, word, longKey);
  }

  /**
   * Gives at most one block of keys the cells that are likely to be theirs, and draws those into
   * the cache. Each loop has many misses under way at once, where one lookup would wait for each.
   */
  void guess(long[] words, int from, int count, @Nullable Cell[] cells) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      hashes[i] = Keys.hash(words[from + i]);
    }
    for (int i = 0; i < count; i++) {
      sum += indexOf(hashes[i]).touch(hashes[i]);
    }
    prefetch.keep(sum);
    for (int i = 0; i < count; i++) {
      cells[i] = indexOf(hashes[i]).guess(hashes[i]);
    }
    prefetch.rows(cells, 0, count);
  }

  /** The key must not have one. */
  Cell add(long word, byte @Nullable [] longKey) {
    Cell cell = pages.add();
    cell.occupy(word, longKey);
    long hash = Keys.hash(word);
    indexOf(hash).add(hash, cell);
    return cell;
  }

  void remove(Cell cell) {
    long hash = Keys.hash(cell.word());
    indexOf(hash).remove(hash, cell);
    pages.remove(cell);
  }

  /** In no particular order. */
  List<Cell> cellsOf(int group) {
    List<Cell> cells = indexes[group - residence.first()].cells();
    prefetch.rows(cells.toArray(new Cell[0]), 0, cells.size());
    return cells;
  }

  private KeyIndex indexOf(long hash) {
    return indexes[residence.groups().groupOf(hash) - residence.first()];
  }
}
