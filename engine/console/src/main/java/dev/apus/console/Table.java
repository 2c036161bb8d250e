package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.function.BiFunction;
import java.util.stream.Stream;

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

  void print(Job job, Invocation invocation) {
    try (Stream<KeyValue<K, V>> entries = job.scan(step, state, keys);
        ExternalSort<KeyValue<K, String>> lines =
            new ExternalSort<>(
                KeyValue.codec(keys, Codec.STRING),
                Comparator.comparing(KeyValue::key),
                () -> invocation.scratch().newFolder("table"))) {
      entries.forEach(
          entry -> lines.add(new KeyValue<>(entry.key(), line.apply(entry.key(), entry.value()))));
      write(lines.sorted(), invocation.results());
    }
  }

  private void write(Iterator<KeyValue<K, String>> lines, Writer out) {
    try {
      out.write(header);
      while (lines.hasNext()) {
        out.write(lines.next().value());
      }
      out.flush();
    } catch (IOException e) {
      // A reader such as `head` leaves once it has seen enough, which is no failure.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw new ApusException(
            "The table cannot be written to standard output (%s). Send it somewhere else."
                .formatted(e.getMessage()),
            e);
      }
    }
  }
}
