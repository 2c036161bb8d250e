package dev.apus.console;

import dev.apus.Pipeline;
import dev.apus.files.CsvSource;
import dev.apus.files.TableFiles;
import dev.apus.files.TextSource;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that settle what input files do not show by themselves. */
final class FileOptions {
  @Option(
      names = "--files",
      paramLabel = "GLOB",
      description =
          "Read only these files of the folder, such as 'app.log*'. With a slash or **, it reaches subfolders.")
  private @Nullable String glob;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      converter = Converters.Separator.class,
      description =
          "What divides cells, or 'tab'. Default: a comma, semicolon, tab or pipe, as each file shows.")
  private @Nullable Character separator;

  @Option(names = "--no-header", description = "Every row is data. Columns go by number, from 1.")
  private boolean noHeader;

  @Option(
      names = "--decimal-mark",
      paramLabel = "CHAR",
      description =
          "A point or a comma; the other then groups thousands. Default: as each file shows.")
  private @Nullable Character decimalMark;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      converter = Converters.CharacterSet.class,
      description =
          "The files' character set, such as windows-1252. Default: UTF-8, or what a byte order mark says.")
  private @Nullable Charset charset;

  @Option(
      names = "--missing",
      paramLabel = "TEXT",
      description =
          "The unquoted cell that means no value in any column, such as NA. Default: an empty one, and NA for a number or a time.")
  private @Nullable String missing;

  /** A job's further inputs have their own columns, but come from the same people. */
  <R extends Record> CsvSource<R> applyToFurther(CsvSource<R> plain) {
    CsvSource<R> source = charset == null ? plain : plain.charset(charset);
    source = missing == null ? source : source.missing(missing);
    return decimalMark == null ? source : source.decimalMark(decimalMark);
  }

  <R extends Record> CsvSource<R> applyTo(CsvSource<R> plain) {
    CsvSource<R> source = glob == null ? plain : plain.matching(glob);
    source = separator == null ? source : source.separator(separator);
    return applyToFurther(noHeader ? source.withoutHeader() : source);
  }

  /** Pins those that change what a cell means. The others only say what the files do not show. */
  TableFiles applyTo(TableFiles plain, Pipeline pipeline) {
    pipeline
        .pin("--missing", missing == null ? "(none)" : missing)
        .pin("--no-header", String.valueOf(noHeader));
    TableFiles files = glob == null ? plain : plain.matching(glob);
    files = separator == null ? files : files.separator(separator);
    files = noHeader ? files.withoutHeader() : files;
    files = charset == null ? files : files.charset(charset);
    files = missing == null ? files : files.missing(missing);
    return decimalMark == null ? files : files.decimalMark(decimalMark);
  }

  TextSource applyTo(TextSource plain) {
    TextSource source = glob == null ? plain : plain.matching(glob);
    return charset == null ? source : source.charset(charset);
  }
}
