package dev.apus.console;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats records as lines of CSV, line end included. */
final class CsvLines<R extends Record> {

  private final List<Method> columns;

  CsvLines(Class<R> type) {
    columns = Arrays.stream(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
    columns.forEach(column -> column.setAccessible(true));
  }

  String header() {
    return join(columns.stream().map(Method::getName));
  }

  String line(R row) {
    return join(columns.stream().map(column -> cell(column, row)));
  }

  /** The header, and a line for each row. */
  String all(Stream<R> rows) {
    return rows.map(this::line).collect(Collectors.joining("", header(), ""));
  }

  private String cell(Method column, R row) {
    try {
      return text(column.invoke(row));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + column, e);
    }
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return text(optional.orElse(null));
    }
    return value == null ? "" : value.toString();
  }

  private static String join(Stream<String> cells) {
    StringWriter line = new StringWriter();
    CsvWriter.builder()
        .lineDelimiter(LineDelimiter.LF)
        .bufferSize(0)
        .build(line)
        .writeRecord(cells.toList());
    return line.toString();
  }
}
