package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.connector.Source;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/**
 * Files of CSV, TSV or JSON Lines whose columns are known only at run time. The options are those
 * of {@link CsvSource}. A column without a name is called {@code column1} and so on, by its place,
 * and the second of one name gets {@code _2} after it. Instances are immutable.
 *
 * <pre>{@code
 * TableFiles files = TableFiles.at(path).missing("NA");
 * RowShape<Row> shape = shapeOf(files.guessColumns(20_000));
 * pipeline.source("rows", files.read(shape));
 * }</pre>
 */
public final class TableFiles {
  private final ReadOptions options;

  private TableFiles(ReadOptions options) {
    this.options = options;
  }

  /** A file, or a folder whose visible files are the partitions. */
  public static TableFiles at(Path fileOrFolder) {
    return new TableFiles(new ReadOptions(fileOrFolder).with(ReadOptions::nameEveryColumn));
  }

  /** Writes files of CSV into a folder, as {@link Csv#write} does. */
  public static <R> FileSink<R> write(Path folder, RowShape<R> shape) {
    return FileSink.of(folder, RowFormat.of(shape, /* marksLoneNull= */ true));
  }

  /** As {@link CsvSink#asMirror}, for a table that says how often each row occurs. */
  public static <R> FileSink<Change<R, Long>> mirrorCounts(Path folder, RowShape<R> shape) {
    return FileSink.of(
        folder, WeightedFormat.ofCounts(RowFormat.of(shape, /* marksLoneNull= */ false)));
  }

  /** See {@link CsvSource#zone}. */
  public TableFiles zone(ZoneId zone) {
    return with(changed -> changed.setZone(zone));
  }

  /** See {@link CsvSource#timePattern}. */
  public TableFiles timePattern(String pattern) {
    return with(changed -> changed.setTimePattern(pattern));
  }

  /** See {@link CsvSource#following}. */
  public TableFiles following() {
    return with(ReadOptions::follow);
  }

  /** See {@link CsvSource#inOrder}. */
  public TableFiles inOrder() {
    return with(ReadOptions::readInOrder);
  }

  /** See {@link CsvSource#separator}. */
  public TableFiles separator(char separator) {
    return with(changed -> changed.setSeparators(String.valueOf(CellSplitter.checked(separator))));
  }

  /** Takes every row for data. */
  public TableFiles withoutHeader() {
    return with(ReadOptions::omitHeader);
  }

  /** See {@link CsvSource#decimalMark}. */
  public TableFiles decimalMark(char mark) {
    return with(changed -> changed.setDecimalMark(NumberParser.checked(mark)));
  }

  /** See {@link CsvSource#charset}. */
  public TableFiles charset(Charset charset) {
    return with(changed -> changed.setCharset(TextEncoding.checked(charset)));
  }

  /** See {@link CsvSource#missing}. */
  public TableFiles missing(String cell) {
    return with(changed -> changed.setMissing(CellParsers.trimmed(cell)));
  }

  /** See {@link CsvSource#matching}. */
  public TableFiles matching(String glob) {
    return with(changed -> changed.setInput(new SourcePath(options.input.path, glob)));
  }

  /**
   * The columns that the first rows show, in the order of the files' names. Those of CSV are the
   * first file's. There are none if no file has a whole row.
   *
   * @throws ApusException if the files cannot be read
   */
  public List<ColumnGuess> guessColumns(int rows) {
    try {
      return new FileSample(options, rows).columns();
    } catch (FileSystemException e) {
      throw SourcePath.unreadable(e);
    } catch (IOException e) {
      throw new ApusException(options.input.path + " cannot be read: " + e.getMessage() + ".", e);
    }
  }

  /**
   * Reads some of the columns. The cells of the others are not parsed.
   *
   * @throws ApusException if a column has a type that no cell can be read as
   */
  public <R> Source<R, ?> read(RowShape<R> shape) {
    return new ShapedSource<>(shape, options);
  }

  private TableFiles with(Consumer<ReadOptions> change) {
    return new TableFiles(options.with(change));
  }
}
