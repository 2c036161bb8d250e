package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.function.Message;
import dev.apus.function.Output;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.time.Windows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Folds the records of a batch that share a key and a pane, before they are sent to their key. */
public final class Combiner<K, T, A> {
  /**
   * Some records, folded.
   *
   * @param records all of them if they may yet be needed as late ones, and otherwise the first
   */
  public record Partial<T, A>(List<T> records, int count, A accumulator) {
    /** Where only the first is at hand, it stands in for each, so that all are counted. */
    public void forEachRecord(Consumer<T> action) {
      for (int i = 0; i < count; i++) {
        action.accept(records.get(Math.min(i, records.size() - 1)));
      }
    }
  }

  private record KeyAndPane(ByteBuffer key, long pane) {}

  private final WindowGrid grid;
  private final Function<T, @Nullable K> keyOf;
  private final Codec<K> keys;
  private final Fold<T, A> fold;
  private final boolean keepsRecords;

  public Combiner(
      Windows windows,
      Function<T, @Nullable K> keyOf,
      Codec<K> keys,
      Fold<T, A> fold,
      boolean keepsRecords) {
    grid = WindowGrid.of(windows);
    this.keyOf = keyOf;
    this.keys = keys;
    this.fold = fold;
    this.keepsRecords = keepsRecords;
  }

  public static <T, A> Codec<Partial<T, A>> codec(Codec<T> records, Codec<A> accumulators) {
    return Unchecked.cast(
        Codec.ofRecord(
            Partial.class, Map.of("records", Codec.listOf(records), "accumulator", accumulators)));
  }

  public static <T, A> Fold<Partial<T, A>, A> merging(Fold<T, A> fold) {
    return new Fold<>(
        fold.codec(),
        Partial::accumulator,
        (all, partial) -> fold.merge().apply(all, partial.accumulator),
        fold.merge());
  }

  public void combine(List<Message<T>> batch, Output<Partial<T, A>> out) {
    Map<Object, List<Message<T>>> groups = new LinkedHashMap<>();
    for (Message<T> message : batch) {
      groups.computeIfAbsent(groupOf(message), unused -> new ArrayList<>()).add(message);
    }
    groups.values().forEach(group -> out.emitFrom(group, folded(group)));
  }

  /** A record that its step is going to refuse stays alone, so as to take no other with it. */
  private Object groupOf(Message<T> message) {
    K key = keyOf.apply(message.value());
    if (key == null || message.isLate() || !WindowLimits.isWithinHorizon(message.eventTime())) {
      return new Object();
    }
    try {
      return new KeyAndPane(
          ByteBuffer.wrap(keys.toBytes(key)), grid.paneOf(message.eventTime()).start());
    } catch (CodecException unusable) {
      return new Object();
    }
  }

  private Partial<T, A> folded(List<Message<T>> group) {
    List<T> records =
        group.stream().limit(keepsRecords ? group.size() : 1).map(Message::value).toList();
    // The accumulator may be the first record itself, and may then be changed.
    A accumulator = fold.codec().copy(fold.first().apply(records.get(0)));
    for (Message<T> message : group.subList(1, group.size())) {
      accumulator = fold.add().apply(accumulator, message.value());
    }
    return new Partial<>(records, group.size(), accumulator);
  }
}
