package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.OrderedMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each group's rows in order: the first so many in one map, and the rest in another. So a
 * change costs one search, and more only where rows enter or leave the top.
 */
public final class Ranking<G, K, V> implements Handler<KeyRun> {
  /** A row, and its rank if that is wanted and it is in the top. Otherwise the rank is 0. */
  record Ranked<K, V>(K key, V row, int rank) {
    static <K, V> Codec<Ranked<K, V>> codec(Codec<K> keys, Codec<V> rows) {
      return Unchecked.cast(Codec.ofRecord(Ranked.class, Map.of("key", keys, "row", rows)));
    }
  }

  /** Makes a step's output of what one run does to the top. */
  public abstract static sealed class Listener<G, K, V> permits TopMembers, TopRanks {
    abstract void begin();

    abstract void entered(byte[] place, Ranked<K, V> row);

    abstract void left(byte[] place, Ranked<K, V> row);

    abstract void end(G group, OrderedMap<byte[], Ranked<K, V>> top, int sizeBefore);
  }

  private final OrderedMap<byte[], Ranked<K, V>> top;
  private final OrderedMap<byte[], Ranked<K, V>> rest;
  private final Codec<K> keys;
  private final int size;
  private final List<SortField<V>> order;
  private final Listener<G, K, V> listener;
  private final Encoder scratch = new Encoder();

  public Ranking(
      KeyedContext<G> context,
      Codec<K> keys,
      Codec<V> rows,
      int size,
      List<SortField<V>> order,
      Listener<G, K, V> listener) {
    top = OrderedMap.register(context, "top", SortKeys.CODEC, Ranked.codec(keys, rows));
    rest = OrderedMap.register(context, "rest", SortKeys.CODEC, Ranked.codec(keys, rows));
    this.keys = keys;
    this.size = size;
    this.order = order;
    this.listener = listener;
  }

  @Override
  public void handle(KeyRun run) {
    int sizeBefore = top.size();
    byte[] boundary = rest.firstKey();
    G group = null;
    listener.begin();
    for (int i = 0; i < run.size(); i++) {
      Change<G, KeyValue<K, V>> change = Unchecked.cast(run.get(i));
      group = change.key();
      if (change.before().isPresent()) {
        remove(change.before().get(), boundary);
      }
      if (change.after().isPresent()) {
        add(change.after().get(), boundary);
      }
    }
    rebalance();
    listener.end(requireNonNull(group), top, sizeBefore);
  }

  private void add(KeyValue<K, V> row, byte @Nullable [] boundary) {
    byte[] place = placeOf(row);
    Ranked<K, V> added = new Ranked<>(row.key(), row.value(), 0);
    if (isBefore(place, boundary)) {
      top.put(place, added);
      listener.entered(place, added);
    } else {
      rest.put(place, added);
    }
  }

  private void remove(KeyValue<K, V> row, byte @Nullable [] boundary) {
    byte[] place = placeOf(row);
    boolean isInTop = isBefore(place, boundary);
    if (!(isInTop ? top : rest).delete(place)) {
      throw Counted.neverAdded();
    }
    if (isInTop) {
      listener.left(place, new Ranked<>(row.key(), row.value(), 0));
    }
  }

  private void rebalance() {
    while (top.size() > size) {
      Map.Entry<byte[], Ranked<K, V>> last = requireNonNull(top.last());
      top.delete(last.getKey());
      rest.put(last.getKey(), new Ranked<>(last.getValue().key(), last.getValue().row(), 0));
      listener.left(last.getKey(), last.getValue());
    }
    while (top.size() < size && !rest.isEmpty()) {
      Map.Entry<byte[], Ranked<K, V>> next = requireNonNull(rest.first());
      rest.delete(next.getKey());
      top.put(next.getKey(), next.getValue());
      listener.entered(next.getKey(), next.getValue());
    }
  }

  private byte[] placeOf(KeyValue<K, V> row) {
    scratch.reset();
    for (SortField<V> field : order) {
      SortKeys.write(field.value().apply(row.value()), field.isDescending(), scratch);
    }
    SortKeys.writeDistinct(row.key(), keys, scratch);
    return scratch.toByteArray();
  }

  private static boolean isBefore(byte[] place, byte @Nullable [] boundary) {
    return boundary == null || Arrays.compareUnsigned(place, boundary) < 0;
  }
}
