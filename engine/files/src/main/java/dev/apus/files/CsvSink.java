package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Writes records exactly once, as UTF-8 files with a header. Each subtask makes one file an epoch.
 * A file that is visible is whole and final, and may be removed; anything unfinished has a name
 * that starts with a dot. Instances are immutable.
 */
public final class CsvSink<R extends Record> implements Sink<R, String> {
  private final Path folder;
  private final RowFormat<R> format;
  private final Duration linger;

  CsvSink(Path folder, RowFormat<R> format, Duration linger) {
    this.folder = folder;
    this.format = format;
    this.linger = linger;
  }

  /**
   * Sets how long a file waits for more records after its first. The default is a second.
   *
   * @throws ApusException if it is negative
   */
  public CsvSink<R> linger(Duration duration) {
    if (duration.isNegative()) {
      throw new ApusException(
          "A file cannot linger for a negative time, such as " + duration + ".");
    }
    return new CsvSink<>(folder, format, duration);
  }

  @Override
  public Duration linger() {
    return linger;
  }

  /**
   * Puts an apostrophe before text that a spreadsheet would run as a formula. Use it where text
   * from outside will be opened by people, as in reports of rejected rows. Numbers are left as they
   * are.
   */
  public CsvSink<R> neutralisingFormulas() {
    return new CsvSink<>(folder, format.neutralisingFormulas(), linger);
  }

  @Override
  public Codec<String> stagedCodec() {
    return Codec.STRING;
  }

  @Override
  public SinkWriter<R, String> open(SinkContext context) throws IOException {
    return CsvFileWriter.open(new OutputFolder(folder, context, ".csv"), format);
  }
}
