package dev.apus.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The items of a set or map, sorted by their encoded bytes.
 *
 * <p>Copies take this order as well as stored bytes do. Otherwise code that iterates over a set
 * would see one order while the job runs, and another when it is replayed from storage.
 */
final class CanonicalOrder<T> {
  private record Span<T>(T item, int start, int end) {}

  private final List<Span<T>> spans;
  private final byte[] bytes;

  CanonicalOrder(Collection<T> items, BiConsumer<T, Encoder> writer) {
    Encoder scratch = new Encoder();
    spans = new ArrayList<>(items.size());
    for (T item : items) {
      int start = scratch.size();
      writer.accept(item, scratch);
      spans.add(new Span<>(item, start, scratch.size()));
    }
    bytes = scratch.array();
    spans.sort(
        (a, b) -> Arrays.compareUnsigned(bytes, a.start(), a.end(), bytes, b.start(), b.end()));
  }

  /** Writes the number of items, then their bytes. */
  void writeTo(Encoder out) {
    out.writeCount(spans.size());
    for (Span<T> span : spans) {
      out.writeRaw(bytes, span.start(), span.end() - span.start());
    }
  }

  List<T> items() {
    return spans.stream().map(Span::item).toList();
  }
}
