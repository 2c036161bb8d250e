package dev.apus.files;

import dev.apus.ApusException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/**
 * Objects of JSON that come one at a time, as a topic's do, and whose columns are known only at run
 * time. They are read as the lines of {@link TableFiles} are. Instances are immutable.
 */
public final class JsonMessages {
  private final ReadOptions options;

  private JsonMessages(ReadOptions options) {
    this.options = options;
  }

  /** Takes times that name no zone to be in this one. */
  public static JsonMessages inZone(ZoneId zone) {
    return new JsonMessages(new ReadOptions(Path.of("")).with(changed -> changed.setZone(zone)));
  }

  /** See {@link CsvSource#timePattern}. */
  public JsonMessages timePattern(String pattern) {
    return new JsonMessages(options.with(changed -> changed.setTimePattern(pattern)));
  }

  /** The columns that some messages show. Those that are no object are passed over. */
  public List<ColumnGuess> guessColumns(List<String> messages) {
    JsonRecords<?> json =
        new JsonRecords<>(RowType.of(RowShape.ofText(List.of()), options), options);
    SampledField table = new SampledField(new CellTypes(options));
    for (String message : messages) {
      try {
        table.addJson(json.readTree(message));
      } catch (BadCellException rejectedWhenItIsRead) {
        // It shows no column.
      }
    }
    return table.columns(List.of());
  }

  /**
   * What makes a row of a message. It throws an {@link IllegalArgumentException} for one that is to
   * be rejected, and an {@link ApusException} for a value that {@linkplain FileColumn#guessed
   * refutes a guess}.
   */
  public <R> Function<String, R> reader(RowShape<R> shape) {
    JsonRecords<R> json = new JsonRecords<>(RowType.of(shape, options), options);
    return message -> {
      try {
        return json.read(message);
      } catch (BadCellException e) {
        throw e.isFatal
            ? new ApusException(e.complaint() + ".", e)
            : new IllegalArgumentException(e.complaint(), e);
      }
    };
  }

  /** What makes a message of a row. A column with a longer path goes into nested objects. */
  public static <R> Function<R, String> writer(RowShape<R> shape) {
    return new ShapedJson<>(shape)::write;
  }
}
