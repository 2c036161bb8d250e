package dev.apus.internal.state;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.schema.ValueLimit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A list that only grows; any other change replaces it with a new one. All but its newest elements
 * are packed, as the ledger has them, so a long list gives the garbage collector nothing to trace.
 */
public final class ListContent implements Collected {
  private static final int BLOCK_ELEMENTS = 1024;

  private record Block(int count, byte[] bytes) {}

  private final Slot slot;
  private final List<Object> loose = new ArrayList<>();
  private List<Block> blocks = List.of();
  private int packed;
  private long packedBytes;

  /** Never inside a block. */
  private int written;

  /** Null until the live elements are first counted. */
  private @Nullable Expiries expiries;

  public ListContent(Slot slot, Collection<?> elements) {
    this.slot = slot;
    elements.forEach(this::add);
  }

  /** Not to be changed, nor kept over a change of the list. */
  public List<Object> elements() {
    if (blocks.isEmpty()) {
      return loose;
    }
    List<Object> all = new ArrayList<>(size());
    blocks.forEach(block -> all.addAll(unpack(block)));
    all.addAll(loose);
    return all;
  }

  void add(Object element) {
    // Elements that expire are looked at too often to be worth packing.
    if (loose.size() >= BLOCK_ELEMENTS && slot.declaration.timeToLive() == null) {
      pack(Math.max(0, written - packed));
      pack(loose.size());
    }
    loose.add(element);
    if (expiries != null) {
      expiries.replace(null, element);
    }
  }

  void removeLast() {
    if (loose.isEmpty()) {
      Block last = blocks.remove(blocks.size() - 1);
      packed -= last.count;
      packedBytes -= last.bytes.length;
      loose.addAll(unpack(last));
    }
    Object removed = loose.remove(loose.size() - 1);
    if (expiries != null) {
      expiries.replace(removed, null);
    }
  }

  int liveAt(long time, ToLongFunction<Object> expiryOf) {
    expiries = expiries == null ? new Expiries(elements(), expiryOf) : expiries;
    return expiries.liveAt(time);
  }

  @Override
  public int size() {
    return packed + loose.size();
  }

  @Override
  public long weigh(long entryWeight) {
    return packedBytes + loose.size() * entryWeight + Expiries.weigh(expiries);
  }

  @Override
  public boolean isNew() {
    return written == 0;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    writeFrom(0, values, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    writeFrom(written, values, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      add(values.apply(in));
    }
  }

  @Override
  public void markWritten() {
    written = size();
  }

  private void writeFrom(int first, BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(size() - first);
    int firstBlock = blocks.size();
    for (int start = packed; start > first; ) {
      start -= blocks.get(--firstBlock).count;
    }
    for (Block block : blocks.subList(firstBlock, blocks.size())) {
      out.writeRaw(block.bytes, 0, block.bytes.length);
    }
    for (Object element : loose.subList(Math.max(0, first - packed), loose.size())) {
      values.accept(element, out);
    }
  }

  private void pack(int count) {
    if (count == 0) {
      return;
    }
    Codec<Object> codec = slot.declaration.codec();
    Encoder out = new Encoder(count * Long.BYTES);
    try {
      for (int i = 0; i < count; i++) {
        int start = out.size();
        codec.encode(loose.get(i), out);
        ValueLimit.check(out.size() - start);
      }
    } catch (RuntimeException e) {
      throw new ApusException(
          "State '%s' holds a value that its codec cannot store: %s"
              .formatted(slot.declaration.name(), e.getMessage()),
          e);
    }
    blocks = blocks.isEmpty() ? new ArrayList<>() : blocks;
    blocks.add(new Block(count, out.toByteArray()));
    loose.subList(0, count).clear();
    packed += count;
    packedBytes += out.size();
  }

  private List<Object> unpack(Block block) {
    Decoder in = new Decoder(block.bytes);
    return Stream.generate(() -> slot.declaration.codec().decode(in)).limit(block.count).toList();
  }
}
