package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the rows under one header into records. */
final class RowParser<R> {
  /** Where a field's text is: in the cell of an index, or for -1 in the name of a folder. */
  record BoundColumn(int field, RowType.Component definition, int index, String ofFolder) {}

  final RowType<R> type;
  final CsvLayout header;
  final ReadOptions options;
  final NumberParser numbers;

  /** From left to right, in which order their numbers show the decimal mark. */
  final List<BoundColumn> columns = new ArrayList<>();

  /** Those of the last row, by field. */
  final @Nullable Object[] values;

  /** The header's, loosely. */
  final Set<String> names;

  private final CellSplitter splitter;
  private final boolean heedsQuotes;
  private final boolean isAllText;

  RowParser(OpenRequest opening, RowType<R> type, CsvLayout header, char mark) throws IOException {
    this.type = type;
    this.header = header;
    options = opening.options();
    numbers =
        options.decimalMark != NumberParser.UNKNOWN_MARK
            ? NumberParser.withMark(options.decimalMark)
            : new NumberParser(header.separator(), mark, options.isFirstEdition);
    for (RowType.Component field : type.fields) {
      String name = type.columnOf(field, opening.name());
      List<String> matches = ColumnNames.matches(name, header.names());
      if (matches.size() > 1) {
        throw new ApusException(
            "%s has several columns that could be '%s': %s. Name one exactly, or rename the others."
                .formatted(opening.file(), name, ColumnNames.listed(matches)));
      }
      int index = matches.isEmpty() ? -1 : header.names().indexOf(matches.get(0));
      String ofFolder =
          SourcePath.columnsOf(opening.name()).getOrDefault(ColumnNames.loosely(name), "");
      columns.add(new BoundColumn(columns.size(), field, index, ofFolder));
    }
    columns.sort(Comparator.comparingInt(BoundColumn::index));
    values = new Object[columns.size()];
    splitter = new CellSplitter(header.separator());
    heedsQuotes = !header.quotesAll() && !options.isFirstEdition;
    isAllText = type.fields.stream().allMatch(field -> field.type() == String.class);
    names = ColumnNames.loosely(options.hasHeader ? header.names() : List.of());
    names.remove("");
  }

  /** Returns null for a row of empty cells, unless a sink would write a record so. */
  @Nullable R parse(String row) throws BadCellException {
    List<String> cells = splitter.split(row);
    if (cells.isEmpty()) {
      throw new BadCellException("the row's quotes are malformed");
    }
    if (!areEmpty(cells, 0)) {
      return record(cells);
    }
    try {
      // What a table has must not depend on which of its columns are read.
      boolean isAllRead =
          cells.size() == header.width()
              && (options.namesEveryColumn || header.width() == values.length);
      return isAllRead && !options.isFirstEdition ? record(cells) : null;
    } catch (BadCellException blank) {
      if (options.namesEveryColumn) {
        throw blank;
      }
      return null;
    }
  }

  /** Whether a value of a row that is all text is a column's name, as in a header. */
  boolean isName(@Nullable Object value) {
    return isAllText && value instanceof String text && names.contains(ColumnNames.loosely(text));
  }

  /** Whether that holds for any field of the last row. */
  boolean namesAColumn() {
    for (int i = 0; i < values.length && isAllText; i++) {
      Object value = values[i] instanceof Optional<?> optional ? optional.orElse(null) : values[i];
      if (isName(value)) {
        return true;
      }
    }
    return false;
  }

  /** Returns null if the value is missing. */
  @Nullable Object valueOf(RowType.Component field, String cell, boolean isQuoted)
      throws BadCellException {
    if (!isQuoted && !options.isFirstEdition && cell.indexOf('\0') >= 0) {
      // Exports of fixed width pad with them.
      String bare = cell.replaceFirst("(?<!\0)\0++$", "");
      if (bare.indexOf('\0') >= 0) {
        throw new BadCellException("has NUL bytes");
      }
      return valueOf(field, bare, /* isQuoted= */ false);
    }
    boolean isLiteral = isQuoted && heedsQuotes;
    if (options.missing != null
        ? !isQuoted && cell.equals(options.missing)
        : (cell.isEmpty() && !isLiteral) || (options.isFirstEdition && cell.equals("NA"))) {
      return null;
    }
    Object extreme = isLiteral ? CellParsers.extreme(field.type(), cell) : null;
    return extreme != null ? extreme : requireNonNull(field.parser()).parse(cell, numbers);
  }

  /**
   * What would stop the job gives way to other problems, and a doubtful number lets later cells
   * show its mark.
   */
  private R record(List<String> cells) throws BadCellException {
    BadCellException doubt = null;
    for (BoundColumn column : columns) {
      int index = column.index;
      boolean isThere = index < 0 ? !column.ofFolder.isEmpty() : index < cells.size();
      String cell = index < 0 || !isThere ? column.ofFolder : cells.get(index);
      try {
        boolean isQuoted = index >= 0 && splitter.quoted.get(index);
        values[column.field] = isThere ? valueOf(column.definition, cell, isQuoted) : null;
      } catch (BadCellException e) {
        doubt = e.of(column.definition.column() + " '" + ColumnNames.shown(cell) + "'");
        if (!numbers.isInDoubt(e) && !e.isFatal) {
          throw doubt;
        }
      }
    }
    if (!areEmpty(cells, header.width())) {
      throw new BadCellException(
          "the row has " + cells.size() + " cells, and the header " + header.width());
    }
    if (doubt != null) {
      throw doubt;
    }
    return type.construct(values);
  }

  private static boolean areEmpty(List<String> cells, int from) {
    return from >= cells.size() || cells.stream().skip(from).allMatch(String::isEmpty);
  }
}
