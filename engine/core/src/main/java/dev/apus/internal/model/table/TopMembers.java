package dev.apus.internal.model.table;

import dev.apus.Change;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.function.Output;
import dev.apus.internal.model.state.OrderedMap;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Tells each row's key that it has entered its group's top, has changed there, or has left. */
public final class TopMembers<G, K, V> extends Ranking.Listener<G, K, V> {
  private final Codec<K> keys;
  private final ValueEquality<V> rows;
  private final Output<Change<K, KeyValue<G, V>>> out;

  /** What the run has done to each row so far. */
  private Map<ByteBuffer, Change<K, V>> changes = new LinkedHashMap<>();

  public TopMembers(Codec<K> keys, Codec<V> rows, Output<Change<K, KeyValue<G, V>>> out) {
    this.keys = keys;
    this.rows = new ValueEquality<>(rows);
    this.out = out;
  }

  @Override
  void begin() {
    changes = changes.isEmpty() ? changes : new LinkedHashMap<>();
  }

  @Override
  void entered(byte[] place, Ranking.Ranked<K, V> row) {
    note(new Change<>(row.key(), Optional.empty(), Optional.of(row.row())));
  }

  @Override
  void left(byte[] place, Ranking.Ranked<K, V> row) {
    note(new Change<>(row.key(), Optional.of(row.row()), Optional.empty()));
  }

  @Override
  void end(G group, OrderedMap<byte[], Ranking.Ranked<K, V>> top, int sizeBefore) {
    Function<V, KeyValue<G, V>> inGroup = row -> new KeyValue<>(group, row);
    for (Change<K, V> change : changes.values()) {
      if (!rows.areSame(change.before().orElse(null), change.after().orElse(null))) {
        out.emit(
            new Change<>(change.key(), change.before().map(inGroup), change.after().map(inGroup)));
      }
    }
  }

  private void note(Change<K, V> change) {
    changes.merge(
        ByteBuffer.wrap(keys.toBytes(change.key())),
        change,
        (first, last) -> new Change<>(first.key(), first.before(), last.after()));
  }
}
