package dev.apus.internal.sql.operator;

import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.function.Comparisons;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares rows as an {@code ORDER BY} does. Rows that come out equal are peers. */
public final class RowOrder implements Comparator<Tuple> {
  private final SortColumn[] columns;
  private final boolean[] isPlainLong;

  RowOrder(RowLayout layout, List<SortColumn> order) {
    columns = order.toArray(SortColumn[]::new);
    isPlainLong = new boolean[columns.length];
    for (int i = 0; i < columns.length; i++) {
      Slot slot = layout.slot(columns[i].column());
      isPlainLong[i] = slot.type().isLong() && !slot.isNullable();
    }
  }

  /** One in which ties go by the other columns, so that arrival leaves no trace. */
  static RowOrder total(RowLayout layout, List<SortColumn> order) {
    List<SortColumn> all =
        IntStream.range(0, layout.size()).mapToObj(SortColumn::ascending).toList();
    return new RowOrder(layout, Lists.concat(order, all));
  }

  /** Compares two values of one column, which have a natural order. */
  public static int compare(SortColumn column, @Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null) * (column.nullsFirst() ? -1 : 1);
    }
    int natural =
        Long.signum(
            a instanceof String text
                ? Comparisons.compare(text, (String) b)
                : Unchecked.<Comparable<Object>>cast(a).compareTo(b));
    return column.isDescending() ? -natural : natural;
  }

  /** Appends bytes that sort as a value does. */
  static void write(@Nullable Object value, boolean isDescending, Encoder out) {
    SortKeys.write(
        value instanceof String text ? Comparisons.sortable(text) : value, isDescending, out);
  }

  @Override
  public int compare(Tuple a, Tuple b) {
    for (int i = 0; i < columns.length; i++) {
      SortColumn column = columns[i];
      int index = column.column();
      int order =
          isPlainLong[i]
              ? Long.compare(a.getLong(index), b.getLong(index)) * (column.isDescending() ? -1 : 1)
              : compare(column, a.get(index), b.get(index));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
