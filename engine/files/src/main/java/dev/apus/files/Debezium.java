package dev.apus.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.apus.KeyValue;
import dev.apus.Table;
import dev.apus.codec.Codec;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads Debezium's JSON change events, with or without their schema, as the upserts and deletes of
 * a {@link Table}. Columns are matched to components as in {@link JsonLines}.
 *
 * <pre>{@code
 * record Id(long id) {}
 * record Order(long id, String customer, BigDecimal amount) {}
 *
 * Debezium<Id, Order> events = Debezium.of(Id.class, Order.class);
 * pipeline
 *     .source("events", events.read(folder))
 *     .keyBy(event -> event.key().id())
 *     .toTable("orders", Order.class, KeyValue::value);
 * }</pre>
 *
 * @param <K> has the columns of the primary key, which are all that a delete is sure to have
 */
public final class Debezium<K extends Record, R extends Record> {
  private final DebeziumColumns<K> keys;
  private final DebeziumColumns<R> rows;
  private final Codec<KeyValue<K, Optional<R>>> codec;

  private Debezium(Class<K> key, Class<R> row) {
    keys = new DebeziumColumns<>(key);
    rows = new DebeziumColumns<>(row);
    codec = KeyValue.codec(Codec.ofRecord(key), Codec.optionalOf(Codec.ofRecord(row)));
  }

  /**
   * Makes a reader of one table's events.
   *
   * @throws dev.apus.ApusException if a component has a type that JSON cannot be read as
   */
  public static <K extends Record, R extends Record> Debezium<K, R> of(Class<K> key, Class<R> row) {
    return new Debezium<>(key, row);
  }

  /** That of a key with its new row, which is absent for a delete. */
  public Codec<KeyValue<K, Optional<R>>> codec() {
    return codec;
  }

  /** Reads a file with one event on each line, or each visible file of a folder. */
  public DebeziumSource<K, R> read(Path fileOrFolder) {
    return new DebeziumSource<>(this, new ReadOptions(fileOrFolder));
  }

  /**
   * Reads one message of a topic.
   *
   * @param key needed only for a tombstone
   * @param value null for a tombstone
   * @throws IllegalArgumentException if it is no event of this table, which makes it a bad record
   */
  public KeyValue<K, Optional<R>> parse(@Nullable String key, @Nullable String value) {
    try {
      KeyValue<K, Optional<R>> event = value == null ? null : parseEvent(value);
      if (event != null) {
        return event;
      }
      if (key == null) {
        throw new BadCellException("the message has neither a key nor a value");
      }
      JsonNode message = keys.json.readTree(key);
      return new KeyValue<>(keys.read(payloadOf(message), schemaOf(message)), Optional.empty());
    } catch (BadCellException e) {
      throw new IllegalArgumentException(e.complaint(), e);
    }
  }

  /** Returns null for a tombstone, which only repeats the delete before it. */
  @Nullable KeyValue<K, Optional<R>> parseEvent(String text) throws BadCellException {
    if (text.isBlank() || text.strip().equals("null")) {
      return null;
    }
    JsonNode message = rows.json.readTree(text);
    JsonNode event = payloadOf(message);
    if (event.isNull()) {
      return null;
    }
    JsonNode schema = DebeziumColumns.fieldOf(schemaOf(message), "after");
    return switch (event.path("op").asText()) {
      case "c", "r", "u" -> upsertOf(event, schema);
      case "d" -> new KeyValue<>(keys.read(half(event, "before"), schema), Optional.empty());
      case "t" ->
          throw new BadCellException(
              "the table was truncated, and the event does not say which rows went. Delete them instead, or start a new job");
      default ->
          throw new BadCellException(
              "it is no change event with an op of c, r, u or d. Send events whole, without ExtractNewRecordState");
    };
  }

  private KeyValue<K, Optional<R>> upsertOf(JsonNode event, JsonNode schema)
      throws BadCellException {
    JsonNode after = half(event, "after");
    K key = keys.read(after, schema);
    // Debezium sends a change of the primary key as a delete and an insert.
    if (keys.areAllIn(event.path("before"))
        && !keys.read(event.path("before"), schema).equals(key)) {
      throw new BadCellException(
          "the update changes " + key + ". Give the columns of the table's primary key");
    }
    return new KeyValue<>(key, Optional.of(rows.read(after, schema)));
  }

  private static JsonNode half(JsonNode event, String name) throws BadCellException {
    if (!event.path(name).isObject()) {
      throw new BadCellException(
          "the event has no row in '"
              + name
              + "'. Give the table a primary key, or a replica identity");
    }
    return event.path(name);
  }

  private static JsonNode payloadOf(JsonNode message) {
    return isWrapped(message) ? message.path("payload") : message;
  }

  private static JsonNode schemaOf(JsonNode message) {
    return isWrapped(message) ? message.path("schema") : MissingNode.getInstance();
  }

  private static boolean isWrapped(JsonNode message) {
    return message.has("schema") && message.has("payload") && !message.path("schema").isTextual();
  }
}
