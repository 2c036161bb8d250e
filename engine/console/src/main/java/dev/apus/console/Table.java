package dev.apus.console;

import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import java.util.Comparator;
import java.util.function.BiFunction;

/**
 * One keyed state of a job, printed as CSV with a row for each key, in the keys' natural order. It
 * may be larger than the heap.
 *
 * @param <K> the keys
 * @param <V> what the state holds for a key
 */
public final class Table<K extends Comparable<? super K>, V> {
  private final String step;
  private final KeyedSpec<?, V> state;
  private final Codec<K> keys;
  private final String header;
  private final BiFunction<K, V, String> line;

  private Table(
      String step,
      KeyedSpec<?, V> state,
      Codec<K> keys,
      String header,
      BiFunction<K, V, String> line) {
    this.step = step;
    this.state = state;
    this.keys = keys;
    this.header = header;
    this.line = line;
  }

  /**
   * Declares a table of a step's state.
   *
   * @param keys the codec that the step's {@code keyBy} was given
   * @param row a record whose components are the columns
   */
  public static <K extends Comparable<? super K>, V, R extends Record> Table<K, V> of(
      String step, KeyedSpec<?, V> state, Codec<K> keys, Class<R> row, BiFunction<K, V, R> toRow) {
    CsvLines<R> csv = new CsvLines<>(row);
    return new Table<>(step, state, keys, csv.header(), toRow.andThen(csv::line));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <K extends Comparable<? super K>, V, R extends Record> Table<K, V> of(
      String step, KeyedSpec<?, V> state, Class<K> keys, Class<R> row, BiFunction<K, V, R> toRow) {
    return of(step, state, Codec.of(keys), row, toRow);
  }

  void print(Job job, Invocation invocation) {
    SortedOutput.print(
        job.scan(step, state, keys)
            .map(entry -> new KeyValue<>(entry.key(), line.apply(entry.key(), entry.value()))),
        KeyValue.codec(keys, Codec.STRING),
        Comparator.comparing(KeyValue::key),
        header,
        KeyValue::value,
        invocation);
  }
}
