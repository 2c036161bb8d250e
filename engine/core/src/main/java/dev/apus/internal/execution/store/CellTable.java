package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.execution.state.RowPage;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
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

  private final KeyGroups groups;
  private final int firstGroup;
  private final Pages pages;
  private final KeyIndex[] indexes;
  private final long[] hashes = new long[Prefetch.BLOCK];
  private final long[] entries = new long[Prefetch.BLOCK];
  private final Prefetch prefetch = new Prefetch();

  CellTable(StoreResources resources, int flatWords, int slotsPerRow) {
    groups = resources.groups();
    firstGroup = resources.first();
    pages = new Pages(flatWords, slotsPerRow);
    indexes = new KeyIndex[resources.end() - resources.first()];
    Arrays.setAll(indexes, unused -> new KeyIndex(pages));
  }

  int bytesPerCell() {
    return pages.rowBytes() + INDEX_BYTES_PER_KEY;
  }

  Cell get(int number) {
    return pages.get(number);
  }

  @Nullable Cell get(long word, byte @Nullable [] longKey) {
    long hash = KeyWords.hash(word);
    return indexOf(hash).get(hash, word, longKey);
  }

  /**
   * Gives at most one block of keys the numbers of the rows that are likely to be theirs, or -1,
   * and draws those into the cache. Each loop has many misses under way at once, where one lookup
   * would wait for each.
   */
  void guess(long[] words, int from, int count, int[] numbers) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      long hash = KeyWords.hash(words[from + i]);
      hashes[i] = hash;
      entries[i] = indexOf(hash).firstEntry(hash);
    }
    for (int i = 0; i < count; i++) {
      long hash = hashes[i];
      long entry = entries[i];
      numbers[i] =
          KeyIndex.numberOf(KeyIndex.settles(entry, hash) ? entry : indexOf(hash).guess(hash));
    }
    for (int i = 0; i < count; i++) {
      sum += numbers[i] < 0 ? 0 : requireNonNull(pages.pageOf(numbers[i])).touch(numbers[i]);
    }
    for (int i = 0; KeyWords.isLong(words[from]) && i < count; i++) {
      sum += numbers[i] < 0 ? 0 : requireNonNull(pages.pageOf(numbers[i])).touchLongKey(numbers[i]);
    }
    prefetch.keep(sum);
  }

  /** Moves a cell to a row that was guessed, unless its page has gone since. */
  boolean moveTo(Cell cell, int guess) {
    RowPage page = guess < 0 ? null : pages.pageOf(guess);
    if (page != null) {
      cell.moveTo(page, guess);
    }
    return page != null;
  }

  /** The key must not have one. */
  Cell add(long word, byte @Nullable [] longKey) {
    Cell cell = pages.add();
    cell.occupy(word, longKey);
    long hash = KeyWords.hash(word);
    indexOf(hash).add(hash, cell);
    return cell;
  }

  void remove(Cell cell) {
    long hash = KeyWords.hash(cell.word());
    indexOf(hash).remove(hash, cell);
    pages.remove(cell);
  }

  /** In no particular order. */
  List<Cell> cellsOf(int group) {
    List<Cell> cells = indexes[group - firstGroup].cells();
    prefetch.rows(cells.toArray(new Cell[0]), 0, cells.size());
    return cells;
  }

  private KeyIndex indexOf(long hash) {
    return indexes[groups.groupOf(hash) - firstGroup];
  }
}
