package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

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
  /** So many changes are listed even if the map has fewer entries. */
  private static final int FEW_CHANGES = 8;

  final SortedEntries entries = new SortedEntries();

  /** The key of each change, also where it repeats, since a search for that would cost more. */
  private @Nullable Encoder changed;

  private int changes;
  private boolean isNew = true;

  /** Null until the live entries are first counted. */
  private @Nullable Expiries expiries;

  /** Puts a value, or removes the entry for null, and returns what was there. */
  @Nullable Object set(byte[] key, @Nullable Object value) {
    if (!isNew) {
      noteChange(key);
    }
    return replace(key, value);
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
    out.writeCount(changes);
    Decoder keys = changed == null ? null : new Decoder(changed.array(), 0, changed.size());
    for (int i = 0; i < changes; i++) {
      byte[] key = requireNonNull(keys).readBytes();
      write(key, entries.get(key), values, out);
    }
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
    changes = 0;
  }

  /** Once there are more changes than entries, it is cheaper to write them all. */
  private void noteChange(byte[] key) {
    if (++changes > entries.size() + FEW_CHANGES) {
      isNew = true;
      changed = null;
      return;
    }
    changed = changed == null ? new Encoder() : changed;
    changed.writeBytes(key);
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
