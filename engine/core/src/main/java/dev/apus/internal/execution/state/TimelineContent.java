package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.FlatLayout;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A map from times, in their order. Flat values lie beside their times. */
final class TimelineContent extends SortedTimes implements CollectionContent {
  /** So many flat values cost less to write whole than to tell which have changed. */
  private static final int FEW = 2;

  private final StateSlot slot;

  /** Null if all are to be written. */
  private @Nullable SortedTimes changed;

  TimelineContent(StateSlot slot) {
    super(slot.entryLayout == null ? 0 : slot.entryLayout.words);
    this.slot = slot;
  }

  @Nullable Object valueOf(long time) {
    int index = indexOf(time);
    if (index < 0) {
      return null;
    }
    FlatLayout layout = slot.entryLayout;
    return layout == null ? objectOf(index) : layout.unpack(words(), firstWordOf(index));
  }

  /** Puts a value, or removes the entry for null, and returns what was there. */
  @Nullable Object set(long time, @Nullable Object value) {
    Object before = valueOf(time);
    if (!put(time, value)) {
      put(time, before);
      throw slot.unencodable(requireNonNull(value));
    }
    if (changed != null) {
      changed.add(time);
    }
    return before;
  }

  @Override
  public long weigh(long entryWeight) {
    return ownBytes() + (slot.entryLayout == null ? size() * entryWeight : 0);
  }

  @Override
  public boolean isNew() {
    return changed == null;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    write(this, values, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    write(requireNonNull(changed), values, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      if (!put(in.readLong(), in.readBoolean() ? values.apply(in) : null)) {
        throw new CodecException("a value holds a null");
      }
    }
  }

  @Override
  public void markWritten() {
    changed = slot.entryLayout != null && size() <= FEW ? null : new SortedTimes(0);
  }

  /** Returns false, and leaves words that mean nothing, if the value cannot be packed. */
  private boolean put(long time, @Nullable Object value) {
    if (value == null) {
      remove(time);
      return true;
    }
    int index = add(time);
    if (slot.entryLayout != null) {
      return slot.entryLayout.pack(value, words(), firstWordOf(index));
    }
    setObject(index, value);
    return true;
  }

  private void write(SortedTimes which, BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(which.size());
    for (int i = 0; i < which.size(); i++) {
      Object value = valueOf(which.get(i));
      out.writeLong(which.get(i));
      out.writeBoolean(value != null);
      if (value != null) {
        values.accept(value, out);
      }
    }
  }
}
