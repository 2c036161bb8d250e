package dev.apus.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.apus.ApusException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A record class or a {@link RowShape} as a sink sees it. What it writes, a source reads back as it
 * was.
 *
 * @param marksLoneNull whether a missing value is NA where an empty cell would be an empty line
 */
record RowFormat<R>(
    List<String> header,
    List<Type> types,
    RowShape.ValueAt<R> values,
    boolean marksLoneNull,
    boolean neutralising,
    char separator)
    implements FileFormat<R> {
  private static final Pattern FORMULA = Pattern.compile(" *+[-=+@\t\r\n]");

  static <R extends Record> RowFormat<R> of(Class<R> type) {
    List<RecordComponent> components = RecordClasses.components(type);
    for (RecordComponent component : components) {
      if (component.getType().isArray()) {
        throw new ApusException(
            "%s.%s is an array, which cannot be written in a cell. Make it a String."
                .formatted(type.getSimpleName(), component.getName()));
      }
    }
    List<Method> accessors =
        components.stream().map(one -> RecordClasses.opened(one.getAccessor())).toList();
    return new RowFormat<>(
        components.stream().map(RecordComponent::getName).toList(),
        components.stream().map(RecordClasses::valueTypeOf).toList(),
        (record, column) -> {
          try {
            return accessors.get(column).invoke(record);
          } catch (ReflectiveOperationException e) {
            throw RecordClasses.thrownIn(e);
          }
        },
        /* marksLoneNull= */ true,
        /* neutralising= */ false,
        ',');
  }

  static <R> RowFormat<R> of(RowShape<R> shape, boolean marksLoneNull) {
    return new RowFormat<>(
        shape.columns().stream().map(FileColumn::name).toList(),
        shape.columns().stream().<Type>map(FileColumn::type).toList(),
        (row, column) -> {
          Object value = shape.values().get(row, column);
          return value == null ? null : RowShape.textOf(value);
        },
        marksLoneNull,
        /* neutralising= */ false,
        ',');
  }

  RowFormat<R> separatedBy(char other) {
    return new RowFormat<>(header, types, values, marksLoneNull, neutralising, other);
  }

  RowFormat<R> neutralisingFormulas() {
    return new RowFormat<>(
        header, types, values, marksLoneNull, /* neutralising= */ true, separator);
  }

  @Override
  public String extension() {
    return separator == '\t' ? ".tsv" : ".csv";
  }

  @Override
  public Consumer<R> begin(Writer out) {
    boolean isAllText = types.size() > 1 && types.stream().allMatch(String.class::equals);
    CsvWriter csv =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .commentCharacter(CellSplitter.commentBeside(separator))
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new Quoting(types, isAllText ? ColumnNames.loosely(header) : Set.of()))
            .bufferSize(0)
            .build(out)
            .writeRecord(header);
    // Most readers would skip an empty line, but as text NA would be a value.
    boolean needsNa =
        marksLoneNull
            && types.size() == 1
            && types.get(0) instanceof Class<?> only
            && only != String.class
            && !only.isEnum();
    return record -> {
      @Nullable String[] cells = new String[header.size()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = textOf(values.get(record, i));
      }
      csv.writeRecord(needsNa && cells[0] == null ? new String[] {"NA"} : cells);
    };
  }

  private @Nullable String textOf(@Nullable Object value) {
    if (value == null || value instanceof Optional) {
      return value instanceof Optional<?> optional ? textOf(optional.orElse(null)) : null;
    }
    String text = value instanceof Enum<?> constant ? constant.name() : value.toString();
    if (!(value instanceof Number)) {
      return neutralising && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
    // Only between commas is the point of 1.234 sure to be decimal.
    boolean isDoubtful = separator != ',' && NumberParser.DOUBTFUL.matcher(text).matches();
    return !isDoubtful ? text : text + (value instanceof BigDecimal ? "E0" : "0");
  }

  /** Quotes what a source would otherwise trim, reject, or take for a header or for no value. */
  private record Quoting(List<Type> types, Set<String> names) implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int column) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int column, String value) {
      Type type = types.get(column);
      if (line == 1 || type == Long.class || type == Double.class || type == Instant.class) {
        return line > 1 && CellParsers.extreme(type, value) != null;
      }
      // A header of one name shows no separator, so a source takes it for a comma.
      return CellParsers.trimmed(value).length() < value.length()
          || value.charAt(0) == '\uFEFF'
          || value.indexOf('\0') >= 0
          || (types.size() == 1 && value.indexOf(',') >= 0)
          || (!names.isEmpty() && names.contains(ColumnNames.loosely(value)));
    }
  }
}
