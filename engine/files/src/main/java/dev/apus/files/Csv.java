package dev.apus.files;

import dev.apus.ApusException;
import java.nio.file.Path;

/**
 * Reads and writes CSV files as Java records.
 *
 * <pre>{@code
 * record Reading(String sensorId, double temperature) {}
 *
 * pipeline
 *     .source("readings", Csv.read(input, Reading.class))
 *     .filter("frost", reading -> reading.temperature() < 0)
 *     .sink("alerts", Csv.write(output, Reading.class));
 * }</pre>
 */
public final class Csv {
  private Csv() {}

  /**
   * Reads a file, or each visible file of a folder as a partition of its own.
   *
   * @throws ApusException if a component has a type that no cell can be read as
   */
  public static <R extends Record> CsvSource<R> read(Path fileOrFolder, Class<R> type) {
    return new CsvSource<>(type, new ReadOptions(fileOrFolder));
  }

  /** Writes files into a folder, which is created if need be, with a column for each component. */
  public static <R extends Record> CsvSink<R> write(Path folder, Class<R> type) {
    RowFormat<R> format = RowFormat.of(type);
    return new CsvSink<>(FileSink.of(folder, format), format);
  }
}
