package dev.apus.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.apus.ApusException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A record class as lines of JSON, bound by Jackson. */
final class JsonRecords<R> {
  static final String DOCUMENT =
      "the file is one JSON document, not JSON Lines. Put each object on a line of its own, as jq -c does";

  private static final int MAX_DEPTH = 100;
  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder()
          .maxNestingDepth(MAX_DEPTH)
          .maxNameLength(50_000)
          .maxNumberLength(NumberParser.MAX_DIGITS)
          .build();

  private final Class<R> type;
  private final ObjectMapper mapper;

  static <R extends Record> JsonRecords<R> of(Class<R> type, ReadOptions options) {
    return new JsonRecords<>(RowType.of(type, options, options.columns), options);
  }

  JsonRecords(RowType<R> rows, ReadOptions options) {
    type = rows.recordClass;
    mapper =
        JsonMapper.builder(JsonFactory.builder().streamReadConstraints(LIMITS).build())
            .addModules(new Jdk8Module(), new JsonFields(rows, options).module)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            // A record has the same fields as in CSV: its components, whatever else it declares.
            .disable(MapperFeature.USE_ANNOTATIONS)
            .enable(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
            .build();
  }

  @Nullable RecordCursor<R> open(OpenRequest opening) throws IOException {
    ObjectReader reader =
        mapper.readerFor(type).withAttribute(type, SourcePath.columnsOf(opening.name()));
    return lines(opening, line -> line.isBlank() ? null : read(reader, line));
  }

  static <T> @Nullable RecordCursor<T> lines(OpenRequest opening, RecordCursor.LineParser<T> parser)
      throws IOException {
    // A line of JSON shows by itself that it was cut.
    FilePreamble start = FilePreamble.PLAIN.in(opening.start().charset());
    return RecordCursor.ofLines(
        new OpenRequest(opening.options(), opening.name(), start, opening.position()), parser);
  }

  String write(R record) {
    try {
      return mapper.writeValueAsString(record);
    } catch (JsonProcessingException e) {
      throw new ApusException("A record cannot be written as JSON: " + e.getOriginalMessage(), e);
    }
  }

  R read(String line) throws BadCellException {
    return read(mapper.readerFor(type), line);
  }

  /** Binds an object that was part of a line. */
  R read(JsonNode object) throws BadCellException {
    return read(object.toString());
  }

  /** Reads a line as it is, with its numbers as they were written. */
  JsonNode readTree(String line) throws BadCellException {
    return read(
        mapper
            .readerFor(JsonNode.class)
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES),
        line);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The reader has the type.
  private <T> T read(ObjectReader reader, String line) throws BadCellException {
    try (JsonParser in = mapper.createParser(line)) {
      JsonToken first = in.nextToken();
      if (first == JsonToken.START_ARRAY || line.strip().equals("{")) {
        throw new BadCellException(DOCUMENT);
      }
      T record = first == JsonToken.START_OBJECT ? reader.readValue(in) : null;
      if (record == null || in.nextToken() != null) {
        throw new BadCellException(
            "the line " + (record == null ? "is not a JSON object" : "goes on after its object"));
      }
      return record;
    } catch (StreamConstraintsException e) {
      throw new BadCellException(
          "the line is nested more than " + MAX_DEPTH + " deep, or has too long a name or number");
    } catch (JsonMappingException e) {
      throw complaintOf(e);
    } catch (JsonProcessingException e) {
      String advice = "(?s)( \\(start marker|: enable `| \\(not recognized).*";
      throw new BadCellException(
          "the line is not JSON: " + e.getOriginalMessage().replaceFirst(advice, ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Jackson's own words are for programmers. */
  static BadCellException complaintOf(JsonMappingException e) {
    return e.getCause() instanceof BadCellException own
        ? own
        : new BadCellException("has the wrong form");
  }
}
