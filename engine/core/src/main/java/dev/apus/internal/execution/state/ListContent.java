package dev.apus.internal.execution.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A list that only grows; any other change replaces it with a new one. Its elements are bytes, as
 * the ledger has them, so it gives the garbage collector nothing to trace.
 */
public final class ListContent implements CollectionContent {
  /** A long list is cut into blocks of about this size, so that it is never copied to grow. */
  private static final int BLOCK_BYTES = 32 << 10;

  private static final int FIRST_BYTES = 16;
  private static final int OWN_BYTES = 96;

  private final EntryFormat format;
  private List<byte[]> blocks = List.of();
  private long bytesInBlocks;
  private Encoder tail = new Encoder(FIRST_BYTES);
  private int size;

  /** How many of the elements the ledger has, and their bytes. */
  private int written;

  private long writtenBytes;

  /** Null until the live elements are first counted. */
  private @Nullable Expiries expiries;

  public ListContent(StateSlot slot, Collection<?> elements) {
    format = slot.format;
    elements.forEach(this::add);
  }

  /** New objects, each time. */
  public List<Object> elements() {
    List<Object> all = new ArrayList<>(size);
    blocks.forEach(block -> decode(new Decoder(block), all));
    decode(new Decoder(tail.array(), 0, tail.size()), all);
    return all;
  }

  /** Appends an element whose value is encoded already, and returns how many bytes it took. */
  int add(Object element, byte[] value, int valueBytes) {
    int start = tail.size();
    if (element instanceof Timestamped stamped) {
      tail.writeLong(stamped.time());
    }
    tail.writeRaw(value, 0, valueBytes);
    int length = tail.size() - start;
    added(element);
    return length;
  }

  /** Appends some elements that have no time to live, and are encoded already. */
  void addAll(Encoder elements, int count) {
    tail.writeRaw(elements.array(), 0, elements.size());
    size += count;
    endBlockIfFull();
  }

  /** Takes back what was appended last: so many elements, of so many bytes in all. */
  void removeLast(int count, int length) {
    if (tail.size() == 0) {
      byte[] last = blocks.remove(blocks.size() - 1);
      bytesInBlocks -= last.length;
      tail.writeRaw(last, 0, last.length);
    }
    tail.truncate(tail.size() - length);
    size -= count;
  }

  /** Likewise, for one element. */
  void removeLastElement(Object element, int length) {
    removeLast(1, length);
    if (expiries != null) {
      expiries.replace(element, null);
    }
  }

  @Override
  public int liveAt(long time, ToLongFunction<Object> expiryOf) {
    expiries = expiries == null ? new Expiries(elements(), expiryOf) : expiries;
    return expiries.liveAt(time);
  }

  @Override
  public int size() {
    return size;
  }

  /** How many of the elements the ledger lacks. */
  int unwritten() {
    return size - written;
  }

  @Override
  public long weigh(long entryWeight) {
    return OWN_BYTES + bytesInBlocks + tail.array().length + Expiries.weigh(expiries);
  }

  @Override
  public boolean isNew() {
    return written == 0;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(size);
    writeFrom(0, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(size - written);
    writeFrom(writtenBytes, out);
  }

  @Override
  public void read(Function<Decoder, Object> entries, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      add(entries.apply(in));
    }
  }

  @Override
  public void markWritten() {
    written = size;
    writtenBytes = bytesInBlocks + tail.size();
  }

  private void add(Object element) {
    format.write(element, tail);
    added(element);
  }

  private void added(Object element) {
    size++;
    endBlockIfFull();
    if (expiries != null) {
      expiries.replace(null, element);
    }
  }

  private void endBlockIfFull() {
    if (tail.size() >= BLOCK_BYTES) {
      blocks = blocks.isEmpty() ? new ArrayList<>() : blocks;
      blocks.add(tail.toByteArray());
      bytesInBlocks += tail.size();
      tail = tail.size() > 2 * BLOCK_BYTES ? new Encoder(FIRST_BYTES) : tail;
      tail.reset();
    }
  }

  private void writeFrom(long offset, Encoder out) {
    int first = blocks.size();
    long start = bytesInBlocks;
    while (start > offset) {
      start -= blocks.get(--first).length;
    }
    int skipped = (int) (offset - start);
    for (byte[] block : blocks.subList(first, blocks.size())) {
      out.writeRaw(block, skipped, block.length - skipped);
      skipped = 0;
    }
    out.writeRaw(tail.array(), skipped, tail.size() - skipped);
  }

  private void decode(Decoder in, List<Object> into) {
    while (in.hasMore()) {
      into.add(format.read(in));
    }
  }
}
