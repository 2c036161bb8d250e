package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.Change;
import java.nio.file.Path;

/**
 * Reads and writes files with one JSON object on each line, as Java records. Their components may
 * be what those of {@link Csv} may, and also records, lists, and maps with text keys.
 */
public final class JsonLines {
  private JsonLines() {}

  /**
   * Reads a file, or each visible file of a folder as a partition of its own.
   *
   * @throws ApusException if a component has a type that JSON cannot be read as
   */
  public static <R extends Record> JsonLinesSource<R> read(Path fileOrFolder, Class<R> type) {
    return new JsonLinesSource<>(type, new ReadOptions(fileOrFolder));
  }

  /** Writes files into a folder, which is created if need be. */
  public static <R extends Record> FileSink<R> write(Path folder, Class<R> type) {
    // What cannot be read back is refused now, and not written as its toString().
    JsonRecords<R> json = JsonRecords.of(type, new ReadOptions(folder));
    return FileSink.of(folder, new FileFormat.Lines<>(".jsonl", json::write));
  }

  /** As {@link CsvSink#asMirror}, with the weight in a first field. */
  public static <R extends Record> FileSink<Change<?, R>> mirror(Path folder, Class<R> type) {
    return FileSink.of(
        folder, WeightedFormat.ofJson(JsonRecords.of(type, new ReadOptions(folder))));
  }
}
