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

/** A record class as a sink sees it. What it writes, a source reads back as it was. */
record RowFormat<R extends Record>(Class<R> type, boolean neutralising, char separator)
    implements FileFormat<R> {
  private static final Pattern FORMULA = Pattern.compile(" *+[-=+@\t\r\n]");

  RowFormat {
    for (RecordComponent component : RecordClasses.components(type)) {
      if (RecordClasses.opened(component.getAccessor()).getReturnType().isArray()) {
        throw new ApusException(
            "%s.%s is an array, which cannot be written in a cell. Make it a String."
                .formatted(type.getSimpleName(), component.getName()));
      }
    }
  }

  @Override
  public String extension() {
    return separator == '\t' ? ".tsv" : ".csv";
  }

  @Override
  public Consumer<R> begin(Writer out) {
    List<RecordComponent> components = RecordClasses.components(type);
    List<String> header = components.stream().map(RecordComponent::getName).toList();
    List<Method> accessors =
        components.stream().map(one -> RecordClasses.opened(one.getAccessor())).toList();
    List<Type> types = components.stream().map(RecordClasses::valueTypeOf).toList();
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
        types.size() == 1
            && types.get(0) instanceof Class<?> only
            && only != String.class
            && !only.isEnum();
    return record -> {
      @Nullable String[] cells = new String[accessors.size()];
      try {
        for (int i = 0; i < cells.length; i++) {
          cells[i] = textOf(accessors.get(i).invoke(record));
        }
      } catch (ReflectiveOperationException e) {
        throw RecordClasses.thrownIn(e);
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
