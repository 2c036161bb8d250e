package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.sharding.Values;
import java.util.Arrays;

/** Values of a fixed width, as the words of their layout. */
public final class WordColumn implements ValueColumn {
  /** Room for this many is kept even when it is not used. */
  private static final int LEAST_WORDS = 1 << 16;

  public final FlatLayout layout;
  private final int width;
  public long[] words = {};
  public int capacity;
  private long[] spare = {};

  WordColumn(FlatLayout layout) {
    this.layout = layout;
    width = layout.words;
  }

  /** The words, with room for so many rows. */
  long[] wordsFor(int rows) {
    if (rows > capacity) {
      resize(rows + rows / 2);
    }
    return words;
  }

  @Override
  public void reserve(int rows) {
    wordsFor(rows);
  }

  @Override
  public Object get(int row) {
    return layout.unpackRow(words, row);
  }

  @Override
  public boolean add(int row, Object value) {
    return layout.packRow(value, wordsFor(row + 1), row);
  }

  @Override
  public boolean addAll(int row, Values batch) {
    if (!(batch instanceof FlatValues flat && flat.layout().equals(layout))) {
      return false;
    }
    System.arraycopy(
        flat.words(), 0, wordsFor(row + flat.size()), row * width, flat.size() * width);
    return true;
  }

  @Override
  public void truncate(int size, int newSize) {
    if (newSize == 0 && size > 0 && words.length > Math.max(LEAST_WORDS, 16L * size * width)) {
      resize(capacity / 2);
    }
  }

  @Override
  public Values pick(Selection rows) {
    long[] picked = rows.newColumn(width);
    if (rows.order() == null) {
      System.arraycopy(words, rows.from() * width, picked, 0, rows.size() * width);
    } else {
      layout.gather(words, rows.order(), rows.from(), rows.to(), picked);
    }
    return new FlatValues(layout, picked, rows.size());
  }

  @Override
  public long sumOf(int from, int to, Digester digester) {
    return digester.termsOfRows(words, from, to);
  }

  @Override
  public void permute(int[] places, int size) {
    long[] permuted = spare.length == words.length ? spare : new long[words.length];
    layout.scatter(words, places, size, permuted);
    spare = words;
    words = permuted;
  }

  private void resize(int rows) {
    words = Arrays.copyOf(words, Math.multiplyExact(rows, width));
    capacity = rows;
    spare = new long[0];
  }
}
