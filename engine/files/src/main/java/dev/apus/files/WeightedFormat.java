package dev.apus.files;

import dev.apus.Change;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** A table's changes as rows with a weight: -1 takes a row back, and 1 adds one. */
final class WeightedFormat {
  private static final String COLUMN = "_weight";

  private WeightedFormat() {}

  static <R> FileFormat<Change<?, R>> ofCsv(RowFormat<R> rows) {
    return weighted(rows, WeightedFormat::forEachHalf);
  }

  /** For a table of how often each row occurs. */
  static <R> FileFormat<Change<R, Long>> ofCounts(RowFormat<R> rows) {
    return weighted(
        rows,
        (change, action) -> {
          long growth = change.after().orElse(0L) - change.before().orElse(0L);
          for (long left = Math.abs(growth); left > 0; left--) {
            action.accept(growth > 0 ? "1" : "-1", change.key());
          }
        });
  }

  private static <C, R> FileFormat<C> weighted(
      RowFormat<R> rows, BiConsumer<C, BiConsumer<String, R>> forEachRow) {
    return new FileFormat<>() {
      @Override
      public String extension() {
        return rows.extension();
      }

      @Override
      public Consumer<C> begin(Writer out) {
        Consumer<String> firstCell =
            cell -> Uncheck.run(() -> out.append(cell).append(rows.separator()));
        firstCell.accept(COLUMN);
        Consumer<R> rest = rows.begin(out);
        return change ->
            forEachRow.accept(
                change,
                (weight, row) -> {
                  firstCell.accept(weight);
                  rest.accept(row);
                });
      }
    };
  }

  static <R extends Record> FileFormat<Change<?, R>> ofJson(JsonRecords<R> json) {
    return new FileFormat.Lines<>(
        ".jsonl",
        change -> {
          List<String> lines = new ArrayList<>();
          forEachHalf(
              change,
              (weight, row) ->
                  lines.add("{\"" + COLUMN + "\":" + weight + "," + json.write(row).substring(1)));
          return String.join("\n", lines);
        });
  }

  private static <R> void forEachHalf(Change<?, R> change, BiConsumer<String, R> action) {
    change.before().ifPresent(row -> action.accept("-1", row));
    change.after().ifPresent(row -> action.accept("1", row));
  }
}
