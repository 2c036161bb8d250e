package dev.apus.internal.execution.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A map from encoded keys, in their order. */
public final class MapContent implements CollectionContent {
  /** What is written for an entry besides its key and value. */
  private static final long BYTES_PER_ENTRY = 3;

  final SortedEntries entries = new SortedEntries();

  private @Nullable MapChanges changed;
  private boolean isNew = true;

  /** Null until the live entries are first counted. */
  private @Nullable Expiries expiries;

  /** Puts a value, or removes the entry for null, and returns what was there. */
  @Nullable Object set(byte[] key, @Nullable Object value) {
    Object before = replace(key, value);
    if (!isNew) {
      noteChange(key, value);
    }
    return before;
  }

  /** Takes those entries of another map whose keys pass a test. */
  public void putAll(MapContent other, Predicate<byte[]> isWanted) {
    other.entries.forEach((key, value) -> set(key, isWanted.test(key) ? value : null));
  }

  List<Object> values() {
    List<Object> values = new ArrayList<>(size());
    entries.forEach((key, value) -> values.add(value));
    return values;
  }

  @Override
  public int liveAt(long time, ToLongFunction<Object> expiryOf) {
    expiries = expiries == null ? new Expiries(values(), expiryOf) : expiries;
    return expiries.liveAt(time);
  }

  @Override
  public long weigh(long entryWeight) {
    return entries.weigh(entryWeight) + Expiries.weigh(expiries);
  }

  @Override
  public int size() {
    return entries.size();
  }

  @Override
  public boolean isNew() {
    return isNew;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(entries.size());
    entries.forEach((key, value) -> write(key, value, values, out));
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    if (changed == null) {
      out.writeCount(0);
      return;
    }
    if (entries.hasObjects()) {
      changed.dropRepeats();
    }
    out.writeCount(changed.count());
    changed.forEach((key, value) -> write(key, value, values, out));
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      replace(in.readBytes(), in.readBoolean() ? values.apply(in) : null);
    }
  }

  @Override
  public void markWritten() {
    isNew = false;
    changed = null;
  }

  /** A map of small values is written whole, once that is shorter than its changes. */
  private void noteChange(byte[] key, @Nullable Object value) {
    changed = changed == null ? new MapChanges(entries) : changed;
    changed.add(key, value);
    if (entries.hasObjects()) {
      changed.dropRepeatsIfDoubled();
    } else if (changed.bytes() > entries.inlineBytes() + BYTES_PER_ENTRY * entries.size()) {
      isNew = true;
      changed = null;
    }
  }

  private @Nullable Object replace(byte[] key, @Nullable Object value) {
    Object before = entries.set(key, value);
    if (expiries != null) {
      expiries.replace(before, value);
    }
    return before;
  }

  private static void write(
      byte[] key, @Nullable Object value, BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeBytes(key);
    out.writeBoolean(value != null);
    if (value != null) {
      values.accept(value, out);
    }
  }
}
