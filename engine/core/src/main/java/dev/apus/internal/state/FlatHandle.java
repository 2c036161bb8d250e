package dev.apus.internal.state;

import static java.util.Objects.requireNonNull;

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
      requireNonNull(Templates.layoutOf(MethodHandles.lookup()));
  private static final int WORDS = LAYOUT.words;

  private final StateAccess access;
  private final Slot slot;
  private final int offset;
  private final long bit;

  private final long[] before;

  FlatHandle(StateAccess access, Slot slot) {
    this.access = access;
    this.slot = slot;
    offset = slot.offset;
    bit = 1L << slot.index;
    before = slot.replacedWords;
  }

  @Override
  public Optional<T> get() {
    return Optional.ofNullable(orNull());
  }

  @Override
  public T orElse(T absent) {
    Cell cell = access.keyed(slot);
    return isPresentIn(cell) ? unpack(cell) : absent;
  }

  @Override
  public @Nullable T orNull() {
    Cell cell = access.keyed(slot);
    return isPresentIn(cell) ? unpack(cell) : null;
  }

  @Override
  public boolean isPresent() {
    return isPresentIn(access.keyed(slot));
  }

  @Override
  public T value() {
    return unpack(access.keyed(slot));
  }

  @Override
  public void set(T value) {
    if (value == null) {
      throw refusedNull();
    }
    Cell cell = access.changingValue(slot);
    if (!keepIfFirstChange(cell)) {
      setAgain(value, cell);
    } else if (!LAYOUT.pack(value, cell.words, cell.at + offset)) {
      slot.undo(cell);
      throw slot.unencodable(value);
    }
    cell.words[cell.at + Cell.PRESENT] |= bit;
  }

  @Override
  public void clear() {
    if (isPresentIn(access.keyed(slot))) {
      Cell cell = access.changingValue(slot);
      keepIfFirstChange(cell);
      slot.clear(cell);
    }
  }

  @Override
  public NullPointerException refusedNull() {
    return slot.refusedNull();
  }

  /** Keeps what the call has found, and returns false if it has done so before. */
  private boolean keepIfFirstChange(Cell cell) {
    if (!access.isFirstChangeInCall(slot)) {
      return false;
    }
    slot.wasPresent = isPresentIn(cell);
    long[] words = cell.words;
    int from = cell.at + offset;
    for (int i = 0; i < WORDS; i++) {
      before[i] = words[from + i];
    }
    return true;
  }

  /** Packing may fail half way, and what the call wrote earlier is kept nowhere else. */
  private void setAgain(T value, Cell cell) {
    long[] packed = new long[WORDS];
    if (!LAYOUT.pack(value, packed, 0)) {
      throw slot.unencodable(value);
    }
    System.arraycopy(packed, 0, cell.words, cell.at + offset, WORDS);
  }

  private boolean isPresentIn(Cell cell) {
    return (cell.words[cell.at + Cell.PRESENT] & bit) != 0;
  }

  private T unpack(Cell cell) {
    return Erased.cast(LAYOUT.unpack(cell.words, cell.at + offset));
  }
}
