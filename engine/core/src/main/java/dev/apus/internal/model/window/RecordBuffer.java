package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.state.MapState;
import dev.apus.state.States;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The current key's records by time. Adding one stores only that one. */
public final class RecordBuffer<T> implements WindowContents<T, List<T>> {
  private final AbstractWiring context;
  private final Codec<T> codec;
  private final MapState<Stamp, T> records;

  public RecordBuffer(KeyedContext<?> context, String name, Codec<T> codec) {
    this.context = (AbstractWiring) context;
    this.codec = codec;
    records = context.register(States.map(name, Stamp.CODEC, codec));
  }

  @Override
  public boolean add(long pane, long time, T record) {
    // Ordinals fall, so that the last one taken at this time is the first that a search meets.
    long ordinal =
        records
            .ceiling(Stamp.firstAt(time))
            .map(Map.Entry::getKey)
            .filter(next -> next.time() == time)
            .map(next -> next.ordinal() - 1)
            .orElse(0L);
    records.put(new Stamp(time, ordinal), record);
    return true;
  }

  /**
   * Records of one time are put in the order of their bytes, so that their arrival leaves no trace.
   * If their bytes may vary, only the order in which they are stored is the same at each reading.
   */
  @Override
  public Optional<List<T>> read(long from, long until) {
    Comparator<Map.Entry<Stamp, T>> order =
        Comparator.comparingLong(entry -> entry.getKey().time());
    if (codec.isDeterministic() || context.repeatsFirstRelease()) {
      order =
          order.thenComparing(entry -> codec.toBytes(entry.getValue()), Arrays::compareUnsigned);
    }
    List<T> sorted = entries(from, until).stream().sorted(order).map(Map.Entry::getValue).toList();
    return sorted.isEmpty() ? Optional.empty() : Optional.of(sorted);
  }

  @Override
  public long firstFrom(long edge) {
    return records
        .ceiling(Stamp.firstAt(edge))
        .map(entry -> entry.getKey().time())
        .orElse(Long.MAX_VALUE);
  }

  @Override
  public void dropBefore(long edge) {
    entries(Long.MIN_VALUE, edge).forEach(entry -> records.remove(entry.getKey()));
  }

  List<Map.Entry<Stamp, T>> entries(long from, long until) {
    return records.entries(Stamp.firstAt(from), Stamp.firstAt(until));
  }

  void replace(Stamp stamp, T record) {
    records.put(stamp, record);
  }
}
