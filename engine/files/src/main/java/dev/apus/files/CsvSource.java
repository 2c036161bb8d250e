package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of CSV files, as records. A row that cannot be made into one is rejected, and reading
 * goes on. A partition's name is its file's name, and an offset is the number of a row's first
 * line, counted from 1 with the header. Instances are immutable.
 *
 * <p>Components may be {@code String}, {@code int}, {@code long}, {@code double}, {@code boolean}
 * and their boxes, {@code BigDecimal}, enums, {@code Instant}, {@code LocalDate}, and {@code
 * Optional}s of these. An empty cell and {@code NA} are missing, which only an {@code Optional}
 * allows.
 */
public final class CsvSource<R extends Record> implements Source<R, FilePosition> {
  private final Input input;
  private final RowType<R> type;
  private final String separators;

  CsvSource(Input input, RowType<R> type, String separators) {
    this.input = input;
    this.type = type;
    this.separators = separators;
  }

  /**
   * Names the column that a component is read from. By default it is the one of the component's own
   * name. Case, spaces and underscores do not matter.
   *
   * @throws ApusException if the record has no such component
   */
  public CsvSource<R> column(String field, String header) {
    return new CsvSource<>(input, type.withColumn(field, header), separators);
  }

  /**
   * Sets the zone of times that name none (UTC). One that occurs twice there is read as the
   * earlier.
   */
  public CsvSource<R> zone(ZoneId zone) {
    return new CsvSource<>(
        input, type.withTimes(times -> new TimeFormat(zone, times.pattern(), false)), separators);
  }

  /**
   * Says how every {@code Instant} is written: a pattern of {@link DateTimeFormatter} with English
   * names, {@code epoch-seconds} or {@code epoch-millis}.
   *
   * @throws ApusException if the pattern is malformed
   */
  public CsvSource<R> timePattern(String pattern) {
    return new CsvSource<>(
        input, type.withTimes(times -> new TimeFormat(times.zone(), pattern, false)), separators);
  }

  /** Keeps reading as files grow and appear. A last line with no line end waits for one. */
  public CsvSource<R> following() {
    return new CsvSource<>(input.followed(), type, separators);
  }

  /**
   * Sets what divides cells. By default each file's header shows whether that is a comma, a
   * semicolon, a tab or a pipe.
   *
   * @throws ApusException if it is a quote, a line end or not ASCII
   */
  public CsvSource<R> separator(char separator) {
    if (separator > 127 || separator == '"' || RecordEnds.isLineEnd(separator)) {
      throw new ApusException(
          "A separator must be an ASCII character other than a quote or a line end.");
    }
    return new CsvSource<>(input, type, String.valueOf(separator));
  }

  @Override
  public Codec<R> codec() {
    return type.codec();
  }

  @Override
  public Codec<FilePosition> positionCodec() {
    return FilePosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return !input.following();
  }

  @Override
  public List<String> partitions() throws IOException {
    return input.names();
  }

  @Override
  public SourceReader<R, FilePosition> open(String partition, @Nullable FilePosition position) {
    return new PartitionReader<>(input, partition, position, this::cursor);
  }

  @Override
  public void check() throws IOException {
    input.check(
        new CsvSource<>(
                input,
                type.withTimes(times -> new TimeFormat(times.zone(), times.pattern(), true)),
                separators)
            ::cursor);
  }

  @Override
  public Optional<Extent> extent(String partition, @Nullable FilePosition position)
      throws IOException {
    return Optional.of(input.extent(partition, position));
  }

  private Optional<Cursor<R>> cursor(Path file, @Nullable FilePosition position)
      throws IOException {
    if (position != null) {
      Window.confirmStart(file, input.following(), position.place());
    }
    Optional<Header> found = Header.find(file, input.following(), type.columns(), separators);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    Header header = found.get();
    FilePosition from = position == null ? header.end() : position;
    return RecordScanner.open(file, input.following(), from, String.valueOf(header.separator()))
        .map(scanner -> new CsvCursor<>(scanner, header, type, from.decimalMark()));
  }
}
