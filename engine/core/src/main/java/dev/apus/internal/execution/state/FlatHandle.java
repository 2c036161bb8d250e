package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.ValueHandle;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value that lies in its key's row. Each {@link FlatLayout} has a {@link Templates copy} of this.
 */
final class FlatHandle<T> extends PendingWrite implements ValueHandle<T> {
  private static final FlatLayout LAYOUT =
      requireNonNull(Templates.layoutOf(MethodHandles.lookup()));
  private static final int WORDS = LAYOUT.words;

  private final StateAccess access;
  private final int offset;
  private final long bit;

  FlatHandle(StateAccess access, StateSlot slot) {
    super(slot);
    this.access = access;
    offset = slot.offset;
    bit = 1L << slot.index;
  }

  @Override
  public Optional<T> get() {
    return Optional.ofNullable(orNull());
  }

  @Override
  public T orElse(T absent) {
    return isPresent() ? value() : absent;
  }

  @Override
  public @Nullable T orNull() {
    return isPresent() ? value() : null;
  }

  @Override
  public boolean isPresent() {
    Cell cell = access.keyed(slot);
    return isPending ? hasValue : cell.hasValues(bit);
  }

  @Override
  public T value() {
    Cell cell = access.keyed(slot);
    return Unchecked.cast(
        LAYOUT.unpack(isPending ? written : cell.words, isPending ? 0 : cell.at + offset));
  }

  @Override
  public void set(T value) {
    if (value == null) {
      throw refusedNull();
    }
    access.checkWritable(slot);
    if (isPending) {
      setAgain(value);
    } else if (!LAYOUT.pack(value, written, 0)) {
      throw slot.unencodable(value);
    }
    isPending = true;
    hasValue = true;
  }

  @Override
  public void clear() {
    if (isPresent()) {
      access.checkWritable(slot);
      isPending = true;
      hasValue = false;
    }
  }

  @Override
  public NullPointerException refusedNull() {
    return slot.refusedNull();
  }

  @Override
  long applyTo(Cell cell) {
    isPending = false;
    cell.markChanged(slot.index);
    cell.setHasValues(bit, hasValue);
    if (!hasValue) {
      return Digester.term(0, ~slot.nameHash);
    }
    long[] from = written;
    long[] words = cell.words;
    int at = cell.at + offset;
    long term = Digester.term(LAYOUT.fold(from, 0), slot.nameHash);
    for (int i = 0; i < WORDS; i++) {
      words[at + i] = from[i];
    }
    return term;
  }

  /** Packing may fail half way, and what the call wrote earlier is kept nowhere else. */
  private void setAgain(T value) {
    long[] packed = new long[WORDS];
    if (!LAYOUT.pack(value, packed, 0)) {
      throw slot.unencodable(value);
    }
    System.arraycopy(packed, 0, written, 0, WORDS);
  }
}
