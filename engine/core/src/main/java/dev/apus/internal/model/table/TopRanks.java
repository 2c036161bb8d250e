package dev.apus.internal.model.table;

import dev.apus.KeyValue;
import dev.apus.Rank;
import dev.apus.function.Output;
import dev.apus.internal.model.state.OrderedMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells each rank who has it now. Rows store their ranks, so only those that move are looked at:
 * from each place that changed, up to the first row whose rank is still right.
 */
public final class TopRanks<G, K, V> extends Ranking.Listener<G, K, V> {
  private static final int ROWS_PER_READ = 4;

  private final Output<KeyValue<Rank<G>, Optional<KeyValue<K, V>>>> out;
  private final Set<byte[]> changed = new TreeSet<>(Arrays::compareUnsigned);

  public TopRanks(Output<KeyValue<Rank<G>, Optional<KeyValue<K, V>>>> out) {
    this.out = out;
  }

  @Override
  void begin() {
    changed.clear();
  }

  @Override
  void entered(byte[] place, Ranking.Ranked<K, V> row) {
    changed.add(place);
  }

  @Override
  void left(byte[] place, Ranking.Ranked<K, V> row) {
    changed.add(place);
  }

  @Override
  void end(G group, OrderedMap<byte[], Ranking.Ranked<K, V>> top, int sizeBefore) {
    changed.forEach(place -> renumberFrom(place, group, top));
    for (int rank = top.size() + 1; rank <= sizeBefore; rank++) {
      out.emit(new KeyValue<>(new Rank<>(group, rank), Optional.empty()));
    }
  }

  private void renumberFrom(byte[] place, G group, OrderedMap<byte[], Ranking.Ranked<K, V>> top) {
    Map.Entry<byte[], Ranking.Ranked<K, V>> previous = top.before(place);
    int rank = previous == null ? 0 : previous.getValue().rank();
    for (byte[] next = place; next != null; ) {
      List<Map.Entry<byte[], Ranking.Ranked<K, V>>> rows = top.from(next, ROWS_PER_READ + 1);
      next = rows.size() > ROWS_PER_READ ? rows.get(ROWS_PER_READ).getKey() : null;
      for (Map.Entry<byte[], Ranking.Ranked<K, V>> entry :
          rows.subList(0, Math.min(rows.size(), ROWS_PER_READ))) {
        Ranking.Ranked<K, V> row = entry.getValue();
        if (row.rank() == ++rank) {
          return;
        }
        top.put(entry.getKey(), new Ranking.Ranked<>(row.key(), row.row(), rank));
        out.emit(
            new KeyValue<>(
                new Rank<>(group, rank), Optional.of(new KeyValue<>(row.key(), row.row()))));
      }
    }
  }
}
