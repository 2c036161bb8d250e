package dev.apus.files;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a sample has shown of a column, or of an object of JSON with the fields in it. */
final class SampledField {
  /** An object with more names is a map, whose keys are data. */
  private static final int MAX_NESTED_FIELDS = 200;

  private final CellTypes types;
  private final Map<String, SampledField> fields = new LinkedHashMap<>();

  /** That of the values which are not text. */
  private @Nullable Class<?> type;

  private long typedCount;
  private long textCount;
  private String firstText = "";
  private String lastCell = "";
  private @Nullable Class<?> typeOfLastCell;

  SampledField(CellTypes types) {
    this.types = types;
  }

  SampledField field(String name) {
    return fields.computeIfAbsent(name, unused -> new SampledField(types));
  }

  boolean hasFields() {
    return !fields.isEmpty();
  }

  void addCell(String cell) {
    if (!cell.equals(lastCell)) {
      lastCell = cell;
      typeOfLastCell = types.of(cell);
    }
    add(typeOfLastCell, cell);
  }

  /** JSON tells text from numbers and truth values, but not from times. */
  void addJson(JsonNode value) {
    if (value.isObject()) {
      value.properties().forEach(field -> field(field.getKey()).addJson(field.getValue()));
    } else if (value.isArray()) {
      add(String.class, "[...]");
    } else if (value.isTextual()) {
      Class<?> seen = types.of(value.asText());
      boolean isKept = seen == null || Temporal.class.isAssignableFrom(seen);
      add(isKept ? seen : String.class, value.asText());
    } else if (value.isFloatingPointNumber()) {
      add(BigDecimal.class, "");
    } else if (!value.isNull()) {
      addCell(value.asText());
    }
  }

  /** The columns within this object, which has that path. */
  List<ColumnGuess> columns(List<String> path) {
    List<ColumnGuess> columns = new ArrayList<>();
    fields.forEach(
        (name, field) -> {
          List<String> inner = Stream.concat(path.stream(), Stream.of(name)).toList();
          columns.addAll(field.isObject() ? field.columns(inner) : List.of(field.guess(inner)));
        });
    return columns;
  }

  private boolean isObject() {
    return hasFields() && fields.size() <= MAX_NESTED_FIELDS && typedCount + textCount == 0;
  }

  private void add(@Nullable Class<?> seen, String text) {
    if (seen == String.class) {
      firstText = textCount++ == 0 ? text : firstText;
    } else if (seen != null) {
      type = type == null ? seen : CellTypes.widest(type, seen);
      typedCount++;
    }
  }

  private ColumnGuess guess(List<String> path) {
    return new ColumnGuess(
        path,
        type == null || textCount > 0 || hasFields() ? String.class : type,
        typedCount + textCount > 0 || hasFields(),
        textCount > 0 && (typedCount > textCount || TimeFormat.needsPattern(firstText))
            ? Optional.of(ColumnNames.shown(firstText))
            : Optional.empty());
  }
}
