package dev.apus.internal.protocol.log;

import dev.apus.internal.contracts.util.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The records that one subscriber has been given and has not acknowledged, and its demand. */
final class OpenDeliveries {
  private static final int MAX_RECORDS = 65_536;
  private static final long MAX_BYTES = 16 << 20;

  private record AwaitedDelivery(LogCursor.Item item, long dueAt) {}

  /** By index, as they fall due. */
  private final Map<Long, AwaitedDelivery> open = new LinkedHashMap<>();

  private final NavigableSet<Long> indexes = new TreeSet<>();
  private long bytes;
  private long nextIndex;
  private long demand;

  /** Returns whether there was no demand before. */
  boolean request(long count) {
    boolean hadNone = demand == 0;
    demand = Times.plus(demand, count);
    return hadNone;
  }

  boolean hasRoom() {
    return demand > 0 && open.size() < MAX_RECORDS && bytes < MAX_BYTES;
  }

  /** When a record is next to be delivered again. */
  long nextDueAt() {
    return demand == 0 || open.isEmpty() ? Long.MAX_VALUE : open.values().iterator().next().dueAt;
  }

  LogCursor.@Nullable Item dueBy(long now) {
    return nextDueAt() <= now ? open.values().iterator().next().item : null;
  }

  void add(LogCursor.Item item, long dueAt) {
    demand--;
    remove(item.index());
    open.put(item.index(), new AwaitedDelivery(item, dueAt));
    indexes.add(item.index());
    bytes += item.bytes().length;
    nextIndex = Math.max(nextIndex, item.index() + 1);
  }

  void remove(long index) {
    AwaitedDelivery known = open.remove(index);
    if (known != null) {
      indexes.remove(index);
      bytes -= known.item.bytes().length;
    }
  }

  void skipTo(long index) {
    List.copyOf(indexes.headSet(index)).forEach(this::remove);
    nextIndex = Math.max(nextIndex, index);
  }

  void restartAt(long index) {
    List.copyOf(indexes).forEach(this::remove);
    nextIndex = index;
  }

  /** The first record that the subscriber has not acknowledged. */
  long first() {
    return indexes.isEmpty() ? nextIndex : indexes.first();
  }
}
