package dev.apus.internal.state;

import dev.apus.internal.schema.Digester;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value that lies in its key's row. Each {@link FlatLayout} has a {@link Templates copy} of this.
 */
final class FlatHandle<T> implements ValueHandle<T> {
  private static final FlatLayout LAYOUT =
      Templates.constantOf(MethodHandles.lookup(), FlatLayout.class);
  private static final int WORDS = LAYOUT.words;

  private final StateAccess access;
  private final Slot slot;
  private final int offset;
  private final long bit;

  /** A value is packed here first, since that may fail half way. */
  private final long[] packed = new long[WORDS];

  FlatHandle(StateAccess access, Slot slot) {
    this.access = access;
    this.slot = slot;
    offset = slot.offset;
    bit = 1L << slot.index;
  }

  @Override
  public Optional<T> get() {
    return Optional.ofNullable(orNull());
  }

  @Override
  public T orElse(T absent) {
    long[] row = access.row(slot);
    return (row[Cell.PRESENT] & bit) == 0 ? absent : unpack(row);
  }

  @Override
  public @Nullable T orNull() {
    long[] row = access.row(slot);
    return (row[Cell.PRESENT] & bit) == 0 ? null : unpack(row);
  }

  @Override
  public void set(T value) {
    if (value == null) {
      throw refusedNull();
    }
    long[] words = packed;
    if (!LAYOUT.pack(value, words, 0)) {
      throw slot.unencodable(value);
    }
    long[] row = rowToChange();
    for (int i = 0; i < WORDS; i++) {
      row[offset + i] = words[i];
    }
    row[Cell.PRESENT] |= bit;
    access.noteWrite(slot, Digester.sumOf(words, 0, WORDS, 0));
  }

  @Override
  public void clear() {
    if ((access.row(slot)[Cell.PRESENT] & bit) != 0) {
      rowToChange()[Cell.PRESENT] &= ~bit;
    }
    access.noteWrite(slot, 0);
  }

  @Override
  public NullPointerException refusedNull() {
    return slot.refusedNull();
  }

  private long[] rowToChange() {
    long[] row = access.changingValue(slot).row;
    if (access.isFirstChangeInCall(slot)) {
      long[] before = slot.replacedWords;
      slot.wasPresent = (row[Cell.PRESENT] & bit) != 0;
      for (int i = 0; i < WORDS; i++) {
        before[i] = row[offset + i];
      }
    }
    return row;
  }

  private T unpack(long[] row) {
    return Erased.cast(LAYOUT.unpack(row, offset));
  }
}
