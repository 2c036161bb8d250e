package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.sharding.Values;
import java.util.Arrays;

/** Values as objects, which any can be. */
public final class ObjectColumn implements ValueColumn {
  private static final int MAX_REPLACED = 1 << 14;

  private Object[] objects = {};

  @Override
  public Object get(int row) {
    return objects[row];
  }

  @Override
  public boolean add(int row, Object value) {
    // Tested here too, so that the JIT compiler leaves growing out where room was made ahead.
    if (row >= objects.length) {
      reserve(row + 1);
    }
    objects[row] = value;
    return true;
  }

  @Override
  public boolean addAll(int row, Values batch) {
    if (!(batch instanceof Values.OfObjects added)) {
      return false;
    }
    reserve(row + added.size());
    System.arraycopy(added.objects(), 0, objects, row, added.size());
    return true;
  }

  void move(int from, int to) {
    objects[to] = objects[from];
  }

  /**
   * Lets go of the objects, or they would outlive their batch. A small array that was well used is
   * replaced, since each write into an old one marks a card that other threads may be marking too.
   */
  @Override
  public void truncate(int size, int newSize) {
    if (newSize == 0 && size > 0 && objects.length <= Math.min(MAX_REPLACED, 4 * size)) {
      objects = new Object[objects.length];
    } else {
      Arrays.fill(objects, newSize, size, null);
    }
  }

  @Override
  public Values pick(Selection rows) {
    return new Values.OfObjects(rows.ofValues(objects));
  }

  /** Some rows in the form of an empty column, or as objects if one of them cannot take that. */
  public Values pickAs(ValueColumn form, Selection rows) {
    int added = 0;
    while (added < rows.size() && form.add(added, objects[rows.row(added)])) {
      added++;
    }
    Values picked =
        added == rows.size() ? form.pick(new Selection(null, 0, added, rows.pooled())) : pick(rows);
    form.truncate(added, 0);
    return picked;
  }

  @Override
  public long sumOf(int from, int to, Digester digester) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      sum += digester.termsOf(objects[row], row);
    }
    return sum;
  }

  @Override
  public void permute(int[] places, int size) {
    // A young array, since G1 has work to do for each write into an old one.
    Object[] permuted = new Object[size];
    for (int row = 0; row < size; row++) {
      permuted[places[row]] = objects[row];
    }
    System.arraycopy(permuted, 0, objects, 0, size);
  }

  @Override
  public void prefetch(Prefetch prefetch, int from, int to) {
    prefetch.objects(objects, from, to);
  }

  @Override
  public void reserve(int rows) {
    if (rows > objects.length) {
      objects = Arrays.copyOf(objects, rows + rows / 2);
    }
  }
}
