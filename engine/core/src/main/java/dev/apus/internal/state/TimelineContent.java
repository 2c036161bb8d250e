package dev.apus.internal.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A map from times, in their order. */
final class TimelineContent implements Collected {
  final SortedTimes entries = new SortedTimes();

  /** Null while the ledger has none of it. */
  private @Nullable SortedTimes changed;

  /** Puts a value, or removes the entry for null, and returns what was there. */
  @Nullable Object set(long time, @Nullable Object value) {
    if (changed != null && !changed.contains(time)) {
      changed.toggle(time);
    }
    return entries.put(time, value);
  }

  @Override
  public int size() {
    return entries.size();
  }

  @Override
  public boolean isNew() {
    return changed == null;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    write(entries, values, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    write(requireNonNull(changed), values, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      entries.put(in.readLong(), in.readBoolean() ? values.apply(in) : null);
    }
  }

  @Override
  public void markWritten() {
    changed = changed == null || changed.size() > 0 ? new SortedTimes() : changed;
  }

  private void write(SortedTimes which, BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(which.size());
    for (int i = 0; i < which.size(); i++) {
      Object value = entries.valueOf(which.get(i));
      out.writeLong(which.get(i));
      out.writeBoolean(value != null);
      if (value != null) {
        values.accept(value, out);
      }
    }
  }
}
