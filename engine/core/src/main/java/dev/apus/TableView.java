package dev.apus;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.drivers.query.RowWatcher;
import dev.apus.internal.model.table.TableRows;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as a running job has it. It comes from {@link Table#in}, and shows only what no crash can
 * take back. Each method works as that of {@link Job} with its name does for keyed state.
 */
public final class TableView<K, V> {
  private final Job job;
  private final TableRows<K, V> rows;
  private final Codec<V> codec;

  TableView(Job job, TableRows<K, V> rows, Codec<V> codec) {
    this.job = job;
    this.rows = rows;
    this.codec = codec;
  }

  /** One key's row. */
  public CompletionStage<Optional<V>> query(K key) {
    return job.query(rows.step(), rows.state(), key).thenApply(stored -> rows.rowOf(key, stored));
  }

  /** One key's row as it is, and then as it changes. */
  public Flow.Publisher<Optional<V>> watch(K key) {
    Flow.Publisher<Optional<Object>> stored = job.watch(rows.step(), rows.state(), key);
    return subscriber ->
        stored.subscribe(
            new RowWatcher<>(requireNonNull(subscriber), next -> rows.rowOf(key, next), codec));
  }

  /** All rows, in no useful order. */
  public Stream<KeyValue<K, V>> scan() {
    return rows.rowsOf(job.scan(rows.step(), rows.state(), rows.keys()));
  }

  /** One page of a {@link #scan}. Of a filtered table, any page may be empty. */
  public CompletionStage<StatePage<K, V>> scanPage(int limit, @Nullable String token) {
    return job.scanPage(rows.step(), rows.state(), rows.keys(), limit, token)
        .thenApply(
            page -> new StatePage<>(rows.rowsOf(page.entries().stream()).toList(), page.next()));
  }
}
