package dev.apus.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Change;
import dev.apus.Table;
import dev.apus.support.Results;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes a table's changes, and insists that each begins where its key's last one ended. */
final class Mirror<K, V> {
  private final Results<Change<K, V>> results;
  private int taken;

  Mirror(Table<K, V> table) {
    results = new Results<>(table.changes().codec());
  }

  static <K, V> Mirror<K, V> of(Table<K, V> table) {
    Mirror<K, V> mirror = new Mirror<>(table);
    mirror.attachTo(table);
    return mirror;
  }

  void attachTo(Table<K, V> table) {
    table.mirror(table.name() + "-mirror", results.sink());
  }

  Map<K, V> rows() {
    Map<K, V> rows = new HashMap<>();
    for (Change<K, V> change : results.records()) {
      assertThat(change.before())
          .as("the start of %s", change)
          .isEqualTo(Optional.ofNullable(rows.get(change.key())))
          .isNotEqualTo(change.after());
      rows.compute(change.key(), (key, old) -> change.after().orElse(null));
    }
    return rows;
  }

  /** The changes since this was last called. */
  List<Change<K, V>> news() {
    List<Change<K, V>> all = results.records();
    List<Change<K, V>> news = all.subList(taken, all.size());
    taken = all.size();
    return news;
  }
}
