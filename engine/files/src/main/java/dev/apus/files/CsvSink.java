package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.time.Duration;

/** A {@link FileSink} of CSV files, each with a header. Instances are immutable. */
public final class CsvSink<R extends Record> implements Sink<R, String> {
  private final FileSink<R> files;
  private final RowFormat<R> format;

  CsvSink(FileSink<R> files, RowFormat<R> format) {
    this.files = files.in(format);
    this.format = format;
  }

  /** See {@link FileSink#linger(Duration)}. */
  public CsvSink<R> linger(Duration duration) {
    return new CsvSink<>(files.linger(duration), format);
  }

  @Override
  public Duration linger() {
    return files.linger();
  }

  /** See {@link FileSink#gzipped}. */
  public CsvSink<R> gzipped() {
    return new CsvSink<>(files.gzipped(), format);
  }

  /**
   * Sets what divides cells (a comma). With a tab, the files are named {@code .tsv}.
   *
   * @throws ApusException if it is a quote, a line end or not ASCII
   */
  public CsvSink<R> separator(char separator) {
    return new CsvSink<>(files, format.separatedBy(CellSplitter.checked(separator)));
  }

  /**
   * Puts an apostrophe before text that a spreadsheet would run as a formula. Use it where text
   * from outside will be opened by people, as in reports of rejected rows. Numbers are left as they
   * are.
   */
  public CsvSink<R> neutralisingFormulas() {
    return new CsvSink<>(files, format.neutralisingFormulas());
  }

  /**
   * For {@link Table#mirror}: writes a table's changes, as rows with a first column {@code _weight}
   * that is 1 to add the row and -1 to take it back. Added up in any order, they give the table.
   */
  public FileSink<Change<?, R>> asMirror() {
    return files.in(WeightedFormat.ofCsv(format));
  }

  @Override
  public Codec<String> stagedCodec() {
    return files.stagedCodec();
  }

  @Override
  public SinkWriter<R, String> open(SinkContext context) throws IOException {
    return files.open(context);
  }

  @Override
  public void clear(SinkContext context) throws IOException {
    files.clear(context);
  }
}
