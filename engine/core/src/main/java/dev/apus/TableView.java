package dev.apus;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.drivers.query.RowWatcher;
import dev.apus.internal.model.table.TableRows;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as a running job has it. It comes from {@link Table#in}, and shows only what no crash can
 * take back.
 */
public sealed class TableView<K, V> permits KeyedStateView {
  final Job job;
  final TableRows<K, V> rows;
  private final @Nullable Codec<V> codec;

  /** The codec is null if the rows are a state as it is stored. */
  TableView(Job job, TableRows<K, V> rows, @Nullable Codec<V> codec) {
    this.job = job;
    this.rows = rows;
    this.codec = codec;
  }

  /** One key's row. It blocks, and throws what {@link #query} fails with. */
  public final Optional<V> get(K key) {
    return Engine.await(query(key));
  }

  /** One key's row, without blocking. */
  public final CompletionStage<Optional<V>> query(K key) {
    return job.query(rows.step(), rows.state(), key)
        .thenCombine(rows.check(job), (stored, passed) -> rows.rowOf(key, stored));
  }

  /** One key's row and then each change to it, as {@link Job#watch} gives them. */
  public final Flow.Publisher<Optional<V>> watch(K key) {
    Flow.Publisher<Optional<Object>> stored = job.watch(rows.step(), rows.state(), key);
    Codec<V> own = codec;
    if (own == null) {
      return Unchecked.cast(stored);
    }
    return subscriber ->
        stored.subscribe(
            new RowWatcher<>(requireNonNull(subscriber), next -> rows.rowOf(key, next), own));
  }

  /** Every row, as {@link Job#scan} gives them. */
  public final Stream<KeyValue<K, V>> scan() {
    Engine.await(rows.check(job));
    return rows.rowsOf(job.scan(rows.step(), rows.state(), rows.keys()));
  }

  /** See {@link Job#scanPage}. A filtered table's page may be short, or empty, and not the last. */
  public final CompletionStage<StatePage<K, V>> scanPage(int limit, @Nullable String token) {
    return job.scanPage(rows.step(), rows.state(), rows.keys(), limit, token)
        .thenCombine(
            rows.check(job),
            (page, passed) ->
                new StatePage<>(rows.rowsOf(page.entries().stream()).toList(), page.next()));
  }
}
