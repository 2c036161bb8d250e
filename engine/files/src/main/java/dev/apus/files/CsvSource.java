package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of CSV files, as records. A row that cannot be made into one is rejected, and reading
 * goes on. Each file is a partition, and an offset is the number of a row's first line, counted
 * from 1 with the header. Instances are immutable.
 *
 * <p>Components may be {@code String}, {@code int}, {@code long}, {@code double}, {@code boolean}
 * and their boxes, {@code BigDecimal}, enums, {@code Instant}, {@code LocalDate}, and {@code
 * Optional}s of these, which alone may be {@linkplain #missing missing}.
 */
public final class CsvSource<R extends Record> extends FileSource<R> {
  private final RowType<R> type;
  private volatile @Nullable JsonRecords<R> json;

  CsvSource(Class<R> type, ReadOptions options) {
    super(options);
    this.type = RowType.of(type, options, options.columns);
    this.type.requireCells();
  }

  /**
   * Names the column that a component is read from. By default it is the one of the component's own
   * name. Case, spaces and underscores do not matter. In JSON, {@code a.b} is a nested field.
   *
   * @throws ApusException if the record has no such component
   */
  public CsvSource<R> column(String component, String header) {
    return with(changed -> changed.rename(component, header));
  }

  /** Sets the zone of times that name none (UTC). One that occurs twice there is the earlier. */
  public CsvSource<R> zone(ZoneId zone) {
    return with(changed -> changed.setZone(zone));
  }

  /**
   * Says how every {@code Instant} is written: a pattern of {@link DateTimeFormatter} with English
   * names, or {@code epoch-} and {@code seconds}, {@code millis}, {@code micros} or {@code nanos}.
   *
   * @throws ApusException if the pattern is malformed
   */
  public CsvSource<R> timePattern(String pattern) {
    return with(changed -> changed.setTimePattern(pattern));
  }

  /** Keeps reading as files grow and appear. A last line with no line end waits for one. */
  public CsvSource<R> following() {
    return with(ReadOptions::follow);
  }

  /**
   * Reads a folder's files one after another by their names, in one subtask. It is for files in
   * which a later one changes the rows of an earlier.
   */
  public CsvSource<R> inOrder() {
    return with(ReadOptions::readInOrder);
  }

  /**
   * Sets what divides cells. By default each header shows a comma, a semicolon, a tab or a pipe.
   *
   * @throws ApusException if it is a quote, a line end or not ASCII
   */
  public CsvSource<R> separator(char separator) {
    return with(changed -> changed.setSeparators(String.valueOf(CellSplitter.checked(separator))));
  }

  /**
   * Takes every row for data. The components are then read from the first columns in their order,
   * unless {@link #column} gives a number, counted from 1.
   */
  public CsvSource<R> withoutHeader() {
    return with(ReadOptions::omitHeader);
  }

  /**
   * Settles whether {@code 1.234} and {@code 1,234} have decimals or grouped thousands. By default
   * the file's other numbers do, and the job stops if they do not.
   *
   * @throws ApusException if it is neither a point nor a comma
   */
  public CsvSource<R> decimalMark(char mark) {

    return with(changed -> changed.setDecimalMark(NumberParser.checked(mark)));
  }

  /**
   * Sets the character set of files that have no byte order mark (UTF-8). A file keeps the one that
   * it has been read in, if that was given.
   *
   * @throws ApusException if it is neither built on ASCII, nor UTF-16 or UTF-32
   */
  public CsvSource<R> charset(Charset charset) {
    return with(changed -> changed.setCharset(TextEncoding.checked(charset)));
  }

  /**
   * Sets the unquoted cell that stands for no value in any column, such as {@code NA} or {@code
   * \N}. By default it is the empty one. Where text is not due, both that and {@code NA} always do.
   */
  public CsvSource<R> missing(String cell) {
    return with(changed -> changed.setMissing(CellParsers.trimmed(cell)));
  }

  /** Reads files that are {@linkplain JsonLines JSON Lines} as that, instead of refusing them. */
  public CsvSource<R> orJsonLines() {
    return with(ReadOptions::admitJson);
  }

  /**
   * Reads only those files of a folder whose names fit a glob, such as {@code app.log*}. One with a
   * slash or {@code **} is for paths within the folder, and so reaches any subfolder.
   */
  public CsvSource<R> matching(String glob) {
    return with(changed -> changed.setInput(new SourcePath(options.input.path, glob)));
  }

  @Override
  public Codec<R> codec() {
    return Codec.ofRecord(type.recordClass);
  }

  @Override
  CsvSource<R> with(Consumer<ReadOptions> change) {
    return new CsvSource<>(type.recordClass, options.with(change));
  }

  @Override
  @Nullable RecordCursor<R> cursor(OpenRequest opening) throws IOException {
    try {
      return CsvCursor.open(opening, type);
    } catch (HeaderSearch.IsJson e) {
      if (!options.admitsJson) {
        throw new ApusException(opening.file() + " is JSON, and not CSV. Use JsonLines.read.", e);
      }
      // Jackson is slow to load. Threads that race here each make an equal one.
      JsonRecords<R> made = json != null ? json : JsonRecords.of(type.recordClass, options);
      json = made;
      return made.open(opening);
    }
  }
}
