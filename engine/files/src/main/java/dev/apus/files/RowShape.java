package dev.apus.files;

import dev.apus.codec.Codec;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a record class where the columns are known only at run time.
 *
 * @param make is given a value or null for each column, in an array that is used again
 */
public record RowShape<R>(
    Class<R> type,
    Codec<R> codec,
    List<FileColumn> columns,
    Function<@Nullable Object[], R> make,
    ValueAt<R> values) {

  /** Gives a row's value in a column, counted from 0. */
  @FunctionalInterface
  public interface ValueAt<R> {
    @Nullable Object get(R row, int column);
  }

  public RowShape {
    columns = List.copyOf(columns);
  }

  /** For a first look at a file, whose rows are never stored. */
  static RowShape<@Nullable Object[]> ofText(List<String> names) {
    return new RowShape<>(
        Object[].class,
        Codec.listOf(Codec.STRING)
            .as(List::toArray, cells -> Stream.of(cells).map(String::valueOf).toList()),
        names.stream().map(name -> FileColumn.of(List.of(name), String.class)).toList(),
        cells -> cells,
        (cells, column) -> cells[column]);
  }

  /** Writes a header of CSV, and returns what writes each row below it. */
  public Consumer<R> printTo(Writer out) {
    return RowFormat.of(this, /* marksLoneNull= */ false).begin(out);
  }

  /** A value as its cell has it. A number has an exponent only if it is tiny or huge. */
  public static String textOf(Object value) {
    if (value instanceof Double number && Math.abs(number) >= 1e-7 && Math.abs(number) < 1e21) {
      String digits = BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
      return digits.contains(".") ? digits : digits + ".0";
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
