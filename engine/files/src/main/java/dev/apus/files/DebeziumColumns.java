package dev.apus.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes a record of a row's columns, once Debezium's forms of decimals and times are undone. */
final class DebeziumColumns<R extends Record> {
  /** What PostgreSQL's connector sends for a large value that an update left as it was. */
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  private static final String CONNECT = "org.apache.kafka.connect.data.";
  private static final String DEBEZIUM = "io.debezium.";

  private static final Set<Type> NUMBERS =
      Set.of(BigDecimal.class, Double.class, Long.class, Integer.class);
  private static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d+)?(E[-+]\\d+)?");

  final JsonRecords<R> json;

  /** By the loose name of each component. */
  private final Map<String, Type> types = new HashMap<>();

  DebeziumColumns(Class<R> type) {
    json = JsonRecords.of(type, new ReadOptions(Path.of("")));
    for (RecordComponent component : RecordClasses.components(type)) {
      types.put(ColumnNames.loosely(component.getName()), RecordClasses.valueTypeOf(component));
    }
  }

  /** The schema of one field of a struct, which is missing if the events have no schemas. */
  static JsonNode fieldOf(JsonNode struct, String name) {
    for (JsonNode field : struct.path("fields")) {
      if (field.path("field").asText().equals(name)) {
        return field;
      }
    }
    return MissingNode.getInstance();
  }

  boolean areAllIn(JsonNode row) {
    return row.properties().stream()
        .filter(column -> !column.getValue().isNull())
        .map(column -> ColumnNames.loosely(column.getKey()))
        .collect(Collectors.toSet())
        .containsAll(types.keySet());
  }

  R read(JsonNode row, JsonNode schema) throws BadCellException {
    ObjectNode plain = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<String, JsonNode> column : row.properties()) {
      String name = column.getKey();
      JsonNode value = column.getValue();
      Type type = types.get(ColumnNames.loosely(name));
      if (type != null && value.asText().equals(UNAVAILABLE)) {
        throw new BadCellException(
            name + " was left out of the event. Give the table REPLICA IDENTITY FULL");
      }
      if (type != null
          && schema.isMissingNode()
          && NUMBERS.contains(type)
          && value.isTextual()
          && !DECIMAL.matcher(value.asText()).matches()) {
        throw new BadCellException(
            name
                + " is no number. Send events with their schemas, or set decimal.handling.mode to string");
      }
      try {
        plain.set(
            name,
            type == null || value.isNull() ? value : plain(value, fieldOf(schema, name), type));
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
        throw new BadCellException(name + " is not what its schema says");
      }
    }
    return json.read(plain);
  }

  private static JsonNode plain(JsonNode value, JsonNode schema, Type type) {
    return switch (schema.path("name").asText()) {
      case CONNECT + "Decimal" ->
          value.isTextual() ? decimal(value, schema.path("parameters").path("scale")) : value;
      case DEBEZIUM + "data.VariableScaleDecimal" ->
          decimal(value.path("value"), value.path("scale"));
      case DEBEZIUM + "time.Date", CONNECT + "Date" -> date(value);
      case DEBEZIUM + "time.Timestamp", CONNECT + "Timestamp" ->
          time(value, ChronoUnit.MILLIS, type);
      case DEBEZIUM + "time.MicroTimestamp" -> time(value, ChronoUnit.MICROS, type);
      case DEBEZIUM + "time.NanoTimestamp" -> time(value, ChronoUnit.NANOS, type);
      default -> type == LocalDate.class && value.isIntegralNumber() ? date(value) : value;
    };
  }

  private static JsonNode decimal(JsonNode unscaled, JsonNode scale) {
    return new DecimalNode(
        new BigDecimal(
            new BigInteger(Base64.getDecoder().decode(unscaled.asText())),
            Integer.parseInt(scale.asText())));
  }

  private static JsonNode date(JsonNode days) {
    return new TextNode(LocalDate.ofEpochDay(Long.parseLong(days.asText())).toString());
  }

  /** A component that is a number gets the count as it was sent. */
  private static JsonNode time(JsonNode count, ChronoUnit unit, Type type) {
    return type == Long.class
        ? count
        : new TextNode(Instant.EPOCH.plus(Long.parseLong(count.asText()), unit).toString());
  }
}
