package dev.apus.internal.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the current call has written, so that a failed call can be taken back. */
final class UndoLog {
  private static final int ACTION = -1;

  /** A replaced slot is three array entries rather than an action, since most calls write one. */
  private int[] indexes = new int[8];

  private @Nullable Object[] targets = new Object[8];
  private @Nullable Object[] contents = new Object[8];
  private int size;

  void replaced(Cell cell, int slot) {
    push(slot, cell, cell.slots[slot]);
  }

  void add(Runnable undo) {
    push(ACTION, undo, null);
  }

  void commit() {
    // The first entry is soon overwritten, and clearing it would cost every call.
    for (int i = 1; i < size; i++) {
      targets[i] = null;
      contents[i] = null;
    }
    size = 0;
  }

  void rollBack() {
    for (int i = size - 1; i >= 0; i--) {
      Object target = requireNonNull(targets[i]);
      if (indexes[i] == ACTION) {
        ((Runnable) target).run();
      } else {
        ((Cell) target).slots[indexes[i]] = contents[i];
      }
    }
    commit();
  }

  boolean isEmpty() {
    return size == 0;
  }

  private void push(int index, Object target, @Nullable Object content) {
    if (size == indexes.length) {
      indexes = Arrays.copyOf(indexes, 2 * size);
      targets = Arrays.copyOf(targets, 2 * size);
      contents = Arrays.copyOf(contents, 2 * size);
    }
    indexes[size] = index;
    targets[size] = target;
    contents[size++] = content;
  }
}
