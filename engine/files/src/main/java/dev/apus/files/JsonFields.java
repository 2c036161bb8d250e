package dev.apus.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.apus.ApusException;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has Jackson match fields as columns are matched, and read single values as cells are read. */
final class JsonFields {
  private static final String GAP = "has a missing element";
  static final String ABSENT = " is missing, and the line's fields are: ";

  private interface FieldReader {
    @Nullable Object read(JsonParser in, DeserializationContext json)
        throws IOException, BadCellException;
  }

  final SimpleModule module = new SimpleModule();
  private final ReadOptions options;
  private final Set<Type> known = new HashSet<>();

  JsonFields(RowType<?> type, ReadOptions options) {
    this.options = options;
    module.addSerializer(Instant.class, ToStringSerializer.instance);
    module.addSerializer(LocalDate.class, ToStringSerializer.instance);
    addRecord(type);
  }

  private void addRecord(RowType<?> type) {
    known.add(type.recordClass);
    add(type.recordClass, (in, json) -> read(type, in, json));
    type.fields.forEach(
        field -> add(field.type(), type.recordClass.getSimpleName() + "." + field.name()));
  }

  /** What could not be read back is refused now, and not at the first record. */
  private void add(Type type, String place) {
    CellParsers.Parser parser =
        type instanceof Class<?> plain ? CellParsers.parserOf(plain, options) : null;
    if (parser != null) {
      add((Class<?>) type, (in, json) -> single(parser, in));
    } else if (type instanceof Class<?> plain && plain.isRecord()) {
      if (!known.contains(type)) {
        addRecord(RowType.of(plain.asSubclass(Record.class), options, Map.of()));
      }
    } else if (type.getTypeName().matches("java.util.(List<|Map<java.lang.String,).*")) {
      Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
      add(arguments[arguments.length - 1], place);
    } else {
      throw new ApusException(
          "%s has a %s, which JSON cannot be read as. Use what a cell can be, a record, a List, or a Map with String keys."
              .formatted(place, type.getTypeName()));
    }
  }

  private <T> void add(Class<T> type, FieldReader reading) {
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext json) throws IOException {
            try {
              Optional<Object> value = Optional.ofNullable(reading.read(in, json));
              return type.cast(value.orElseThrow(() -> new BadCellException(GAP)));
            } catch (BadCellException e) {
              throw JsonMappingException.from(in, e.complaint(), e);
            }
          }

          @Override
          public T getNullValue(DeserializationContext json) throws JsonMappingException {
            throw JsonMappingException.from(json, GAP, new BadCellException(GAP));
          }
        });
  }

  private @Nullable Object single(CellParsers.Parser parser, JsonParser in)
      throws IOException, BadCellException {
    if (!in.currentToken().isScalarValue()) {
      throw new BadCellException("is not a single value");
    }
    return parser.parse(in.getText(), numbersFor(in));
  }

  /** A point is decimal, as between commas. The first edition guessed in text, as between tabs. */
  private NumberParser numbersFor(JsonParser in) {
    boolean guesses = options.isFirstEdition;
    return in.currentToken().isNumeric()
        ? NumberParser.withMark('.')
        : new NumberParser(guesses ? '\t' : ',', NumberParser.UNKNOWN_MARK, guesses);
  }

  private Object read(RowType<?> type, JsonParser in, DeserializationContext json)
      throws IOException, BadCellException {
    Map<String, TokenBuffer> fields = fieldsOf(in, json);
    @Nullable Object[] values = new Object[type.fields.size()];
    for (int i = 0; i < values.length; i++) {
      RowType.Component field = type.fields.get(i);
      TokenBuffer found =
          field.path().isEmpty()
              ? find(field.column(), fields, json)
              : follow(field.path(), fields, json);
      if (found == null
          && json.getAttribute(type.recordClass) instanceof Map<?, ?> folders
          && folders.get(ColumnNames.loosely(field.column())) instanceof String text) {
        found = json.bufferForInputBuffering();
        found.writeString(text.isEmpty() ? null : text);
      }
      if (found == null && !field.optional()) {
        throw new BadCellException(field.column() + ABSENT + ColumnNames.listed(fields.keySet()));
      }
      if (found != null && found.firstToken() != JsonToken.VALUE_NULL) {
        values[i] =
            field.path().isEmpty()
                ? valueOf(field, found.asParserOnFirstToken(), json)
                : cellOf(field, found, json);
      }
    }
    return type.construct(values);
  }

  private @Nullable Object valueOf(
      RowType.Component field, JsonParser in, DeserializationContext json)
      throws IOException, BadCellException {
    try {
      return field.parser() != null
          ? single(field.parser(), in)
          : json.readValue(in, json.constructType(field.type()));
    } catch (JsonMappingException e) {
      throw JsonRecords.complaintOf(e).of(field.column() + ":");
    } catch (BadCellException e) {
      throw e.of(field.column());
    }
  }

  /** For a {@link FileColumn}, to which an array or an object is its text. */
  private @Nullable Object cellOf(
      RowType.Component field, TokenBuffer value, DeserializationContext json)
      throws IOException, BadCellException {
    JsonParser in = value.asParserOnFirstToken();
    String text = in.currentToken().isScalarValue() ? in.getText() : textOf(value, json);
    try {
      return requireNonNull(field.parser()).parse(text, numbersFor(in));
    } catch (BadCellException e) {
      throw e.of(field.column() + " '" + ColumnNames.shown(text) + "'");
    }
  }

  private static String textOf(TokenBuffer value, DeserializationContext json) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = json.getParser().getCodec().getFactory().createGenerator(text)) {
      value.serialize(out);
    }
    return text.toString();
  }

  private static @Nullable TokenBuffer follow(
      List<String> path, Map<String, TokenBuffer> fields, DeserializationContext json)
      throws IOException, BadCellException {
    TokenBuffer found = fields.get(path.get(0));
    if (found == null || path.size() == 1) {
      return found;
    }
    return found.firstToken() == JsonToken.START_OBJECT
        ? follow(path.subList(1, path.size()), fieldsOf(found.asParserOnFirstToken(), json), json)
        : null;
  }

  private static Map<String, TokenBuffer> fieldsOf(JsonParser in, DeserializationContext json)
      throws IOException, BadCellException {
    if (!in.isExpectedStartObjectToken()) {
      throw new BadCellException("is not an object");
    }
    Map<String, TokenBuffer> fields = new LinkedHashMap<>();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      TokenBuffer value = json.bufferForInputBuffering(in);
      if (in.nextToken().isNumeric()) {
        // As text, since a copy would make -0 into 0.
        value.writeNumber(in.getText());
      } else {
        value.copyCurrentStructure(in);
      }
      fields.put(name, value);
    }
    return fields;
  }

  /** A name with dots is a path into nested objects, unless a field has it as it is. */
  private static @Nullable TokenBuffer find(
      String name, Map<String, TokenBuffer> fields, DeserializationContext json)
      throws IOException, BadCellException {
    List<String> matches =
        fields.containsKey(name) ? List.of(name) : ColumnNames.matches(name, fields.keySet());
    if (matches.size() > 1) {
      throw new BadCellException("each of " + ColumnNames.listed(matches) + " could be " + name);
    }
    int dot = name.lastIndexOf('.');
    if (matches.size() == 1 || dot < 0) {
      return matches.isEmpty() ? null : fields.get(matches.get(0));
    }
    TokenBuffer outer = find(name.substring(0, dot), fields, json);
    return outer == null || outer.firstToken() != JsonToken.START_OBJECT
        ? null
        : find(name.substring(dot + 1), fieldsOf(outer.asParserOnFirstToken(), json), json);
  }
}
