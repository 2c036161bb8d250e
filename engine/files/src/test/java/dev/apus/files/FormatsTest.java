package dev.apus.files;

import static dev.apus.files.Reading.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON Lines, files without a header, and what the sinks write. */
class FormatsTest {
  private static final Path SPECTRUM = Path.of("../../../shared/data/csv-spectrum");

  record Row(String sensorId, double value) {}

  record Place(String city, Optional<Integer> floor) {}

  record Visit(
      long id, Instant at, Place place, List<BigDecimal> prices, Map<String, Boolean> flags) {}

  record Wide(
      Optional<String> a,
      Optional<String> b,
      Optional<String> c,
      Optional<String> d,
      Optional<String> e) {}

  @TempDir Path folder;

  @Test
  void whatASinkWritesASourceReadsBack() throws Exception {
    List<Row> rows = List.of(new Row("tab\there, \"é\"", 1.234), new Row("two\nlines", -1e-9));
    List<Visit> visits =
        List.of(
            new Visit(
                1L << 60,
                Instant.ofEpochSecond(5, 7),
                new Place("Åre\n", Optional.empty()),
                List.of(new BigDecimal("1.230")),
                Map.of("new", true)));
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      write(
          engine,
          "tsv",
          Codec.ofRecord(Row.class),
          rows,
          Csv.write(folder.resolve("tsv"), Row.class).separator('\t').gzipped());
      write(
          engine,
          "json",
          Codec.ofRecord(Visit.class),
          visits,
          JsonLines.write(folder.resolve("json"), Visit.class).gzipped());
      write(
          engine, "text", Codec.STRING, List.of("é", "", "x"), Text.write(folder.resolve("text")));
      assertThatThrownBy(
              () ->
                  write(
                      engine,
                      "broken",
                      Codec.STRING,
                      List.of("a\nb"),
                      Text.write(folder.resolve("broken"))))
          .hasMessageContaining("line break");
    }
    assertThat(Text.lines(folder.resolve("tsv")).partitions())
        .singleElement()
        .asString()
        .endsWith(".tsv.gz");
    assertThat(Reading.values(Csv.read(folder.resolve("tsv"), Row.class))).isEqualTo(rows);
    assertThat(Reading.values(JsonLines.read(folder.resolve("json"), Visit.class)))
        .isEqualTo(visits);
    assertThat(Reading.values(Text.lines(folder.resolve("text")))).containsExactly("é", "", "x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"sensorId\":\"7\",\"value\":1.234}",
        "\uFEFF { \"Sensor_ID\" : 7, \"extra\": [{\"value\": 9}], \"VALUE\": \"1.234\" } \r\n\r\n",
        "{\"Value\":9,\"value\":1234e-3,\"VALUE\":8,\"sensorId\":\"\\u0037\"}"
      })
  void jsonIsReadHoweverItIsSpelled(String text) throws Exception {
    Path file = append(folder.resolve("in.txt"), text);
    assertThat(Reading.values(JsonLines.read(file, Row.class)))
        .containsExactly(new Row("7", 1.234));
    assertThat(Reading.values(Csv.read(file, Row.class).orJsonLines()))
        .containsExactly(new Row("7", 1.234));
  }

  @Test
  void aBadLineOfJsonIsRejectedAndTheNextIsRead() throws Exception {
    Map<String, String> reasons = new LinkedHashMap<>();
    reasons.put("{\"sensorId\":\"a\",\"value\":null}", "value is missing");
    reasons.put("{\"sensorId\":[],\"value\":1}", "sensorId is not a single value");
    reasons.put("{\"sensorId\":\"a\",\"value\":1,\"value\":2}", "Duplicate");
    reasons.put("{\"sensorId\":\"a\",\"value\":1}{}", "goes on");
    reasons.put("{\"sensorId\":\"a", "not JSON");
    reasons.put("{\"x\":" + "[".repeat(500_000), "nested more than 100 deep");
    reasons.put("{\"x\":\"" + "y".repeat(2 << 20) + "\"}", "longer than 1 MiB");
    Path file =
        append(
            folder.resolve("in.jsonl"),
            String.join("\n", reasons.keySet()) + "\n{\"sensorId\":\"NA\",\"value\":1}");

    Iterator<Object> read = Reading.values(JsonLines.read(file, Row.class)).iterator();

    reasons
        .values()
        .forEach(reason -> assertThat(((Reading.Rejected) read.next()).reason()).contains(reason));
    assertThat(read.next()).isEqualTo(new Row("NA", 1));
  }

  @Test
  void aMistakeAboutAWholeJsonFileIsToldBeforeTheJobStarts() throws Exception {
    Path file = append(folder.resolve("in.jsonl"), "{\"sensor\":\"a\",\"value\":1}\n");
    assertThatThrownBy(JsonLines.read(file, Row.class)::check)
        .hasMessageContainingAll("sensorId is missing", "fields are: sensor, value");
    assertThat(Reading.values(JsonLines.read(file, Row.class).field("sensorId", "sensor")))
        .containsExactly(new Row("a", 1));
    Files.writeString(file, "[\n{\"sensorId\":\"a\",\"value\":1}\n]");
    assertThatThrownBy(JsonLines.read(file, Row.class)::check)
        .hasMessageContaining("one JSON document");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,1.5\na,1.5", "\uFEFFa;1,5\r\n\r\na;1,5\r\n", "a\t1,5\tx\na\t1,5\n"})
  void withoutAHeaderEveryRowIsData(String text) throws Exception {
    Path file = append(folder.resolve("in.csv"), text);
    assertThat(Reading.values(Csv.read(file, Row.class).withoutHeader()))
        .containsExactly(new Row("a", 1.5), new Row("a", 1.5));
    assertThatThrownBy(Csv.read(file, Row.class)::check).hasMessageContaining("--no-header");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-32BE"})
  void theByteOrderMarksOfJoinedFilesAreNoPartOfTheirRecords(String charset) throws Exception {
    Path csv = joined(charset, "a,1.5\n", "a,1.5\n", "", "\"two\nlines\",2.5\n");
    assertThat(Reading.values(Csv.read(csv, Row.class).withoutHeader()))
        .containsExactly(new Row("a", 1.5), new Row("a", 1.5), new Row("two\nlines", 2.5));

    String line = "{\"sensorId\":\"é\",\"value\":1.5}\n";
    assertThat(Reading.values(JsonLines.read(joined(charset, line, line), Row.class)))
        .containsExactly(new Row("é", 1.5), new Row("é", 1.5));

    assertThat(Reading.values(Text.lines(joined(charset, "a\n", "\n", "b\uFEFF"))))
        .containsExactly("a", "", "b\uFEFF");
  }

  @Test
  void columnsGoByNumberAndADoubtfulSeparatorIsAskedFor() throws Exception {
    CsvSource<Row> source =
        Csv.read(append(folder.resolve("in.csv"), "2;a,b\n"), Row.class)
            .withoutHeader()
            .column("sensorId", "2")
            .column("value", "1");
    assertThatThrownBy(source::check).hasMessageContaining("--separator");
    assertThat(Reading.values(source.separator(';'))).containsExactly(new Row("a,b", 2));

    record Single(double value) {}
    Path numbers = append(folder.resolve("numbers.csv"), "1,5\n2,75\n");
    assertThatThrownBy(Csv.read(numbers, Single.class).withoutHeader()::check)
        .hasMessageContaining("--separator");
    Path titled = append(folder.resolve("titled.csv"), "Report, March\nx;1,5\n");
    assertThatThrownBy(Csv.read(titled, Row.class).withoutHeader()::check)
        .hasMessageContaining("--separator");
  }

  @Test
  void thousandsThatLookLikeDecimalsAreNotMisreadInSilence() throws Exception {
    Path file = append(folder.resolve("in.csv"), "sensorId;value\na;1.250\na;980\n");
    CsvSource<Row> source = Csv.read(file, Row.class);

    assertThatThrownBy(source::check)
        .hasMessageContainingAll("in.csv, line 2", "'1.250'", "--decimal-mark");
    assertThatThrownBy(() -> Reading.all(source.following()))
        .hasMessageContaining("--decimal-mark");
    assertThat(Reading.values(source.decimalMark('.'))).startsWith(new Row("a", 1.25));
    append(file, "b;12,5\n");
    assertThat(Reading.values(source))
        .containsExactly(new Row("a", 1250), new Row("a", 980), new Row("b", 12.5));
  }

  @Test
  void aNestedFieldIsAColumn() throws Exception {
    Path file =
        append(
            folder.resolve("in.jsonl"),
            """
            {"Device":{"ID":"a","at":{"value":1.250}}}
            {"device.id":"b","device":{"id":"c","at":{"value":"2.500"}}}
            {"device":"d"}
            """);
    CsvSource<Row> source =
        Csv.read(file, Row.class).orJsonLines().column("value", "device.at.value");

    assertThat(Reading.values(source.column("sensorId", "device.id")))
        .containsExactly(
            new Row("a", 1.25),
            new Row("b", 2.5),
            new Reading.Rejected(
                "device.id is missing, and the line's fields are: device", "{\"device\":\"d\"}"));
    assertThatThrownBy(source.column("sensorId", "device.name")::check)
        .hasMessageContainingAll("device.name is missing", "fields are: Device");
  }

  @Test
  void aRecordsComponentsAreItsFieldsWhateverElseItDeclares() throws Exception {
    record Odd(
        @com.fasterxml.jackson.annotation.JsonProperty("other") String name,
        boolean isNew,
        Optional<Double> getSize) {
      Odd {
        if (name.isEmpty()) {
          throw new IllegalArgumentException("nameless");
        }
      }

      Odd(String name) {
        this(name, true, Optional.empty());
      }

      public boolean isLong() {
        return name.length() > 9;
      }

      public String getUpper() {
        return name + "!";
      }
    }
    String line = "{\"name\":\"a\",\"isNew\":true,\"getSize\":null}";
    Path file =
        append(
            folder.resolve("in.jsonl"),
            line
                + "\n{\"name\":\"a\",\"is_new\":\"yes\",\"getSize\":\"NA\"}\n"
                + line.replace("\"a\"", "\"\""));

    assertThat(JsonRecords.of(Odd.class, new ReadOptions(file)).write(new Odd("a")))
        .isEqualTo(line);
    assertThat(Reading.values(JsonLines.read(file, Odd.class)))
        .startsWith(new Odd("a"), new Odd("a"))
        .last()
        .asString()
        .contains("IllegalArgumentException: nameless");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource(
      delimiter = '|',
      value = {
        "place|7|place: is not an object",
        "place|{\"city\":null}|place: city is missing",
        "prices|[1,null]|prices: has a missing element",
        "prices|[\"x\"]|prices: is not a number",
        "prices|{}|prices: has the wrong form",
        "flags|{\"new\":null}|flags: has a missing element"
      })
  void aNestedProblemIsNamed(String field, String value, String reason) throws Exception {
    Map<String, String> fields =
        new LinkedHashMap<>(
            Map.of(
                "id",
                "1",
                "at",
                "1711843200",
                "place",
                "{\"city\":\"x\"}",
                "prices",
                "[]",
                "flags",
                "{}"));
    fields.put(field, value);
    StringJoiner line = new StringJoiner(",", "{", "}");
    fields.forEach((name, json) -> line.add('"' + name + "\":" + json));

    assertThat(
            Reading.values(
                JsonLines.read(append(folder.resolve("in.jsonl"), line.toString()), Visit.class)))
        .containsExactly(new Reading.Rejected(reason, line.toString()));
  }

  @Test
  @EnabledIf(value = "hasSpectrum", disabledReason = "csv-spectrum is not beside the project")
  void csvSpectrumGivesItsPublishedRecords() throws Exception {
    List<String> names = Text.lines(SPECTRUM.resolve("csvs")).partitions();
    assertThat(names).isNotEmpty();
    for (String name : names) {
      List<Map<String, String>> published =
          objectsIn(SPECTRUM.resolve("json").resolve(name.replace(".csv", ".json")));
      List<String> columns = List.copyOf(published.get(0).keySet());
      CsvSource<Wide> source = Csv.read(SPECTRUM.resolve("csvs").resolve(name), Wide.class);
      for (int field = 0; field < 5; field++) {
        source =
            source.column("abcde".substring(field, field + 1), columns.get(field % columns.size()));
      }
      List<List<String>> read =
          Reading.values(source).stream()
              .map(Wide.class::cast)
              .map(
                  row ->
                      Stream.of(row.a, row.b, row.c, row.d, row.e)
                          .limit(columns.size())
                          .map(cell -> cell.orElse(""))
                          .toList())
              .toList();
      assertThat(read)
          .as(name)
          .isEqualTo(published.stream().map(row -> List.copyOf(row.values())).toList());
    }
  }

  static boolean hasSpectrum() {
    return Files.isDirectory(SPECTRUM);
  }

  private static List<Map<String, String>> objectsIn(Path file) throws IOException {
    List<Map<String, String>> objects = new ArrayList<>();
    try (JsonParser in = new JsonFactory().createParser(file.toFile())) {
      while (in.nextToken() != null) {
        if (in.currentToken() == JsonToken.START_OBJECT) {
          objects.add(new LinkedHashMap<>());
        } else if (in.currentToken() == JsonToken.VALUE_STRING) {
          objects.get(objects.size() - 1).put(in.currentName(), in.getText());
        }
      }
    }
    return objects;
  }

  private static <T> void write(
      Engine engine, String name, Codec<T> codec, List<T> records, Sink<T, ?> sink) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .inbox("in", Codec.listOf(codec))
        .<T>swift("each", codec, (context, out) -> all -> all.forEach(out::emit))
        .sink("out", sink);
    try (Job job = engine.start(pipeline)) {
      job.inbox("in", Codec.listOf(codec)).send(records).toCompletableFuture().join();
      job.catchUp();
      job.await();
    }
  }

  private Path joined(String charset, String... files) throws IOException {
    String all = "\uFEFF" + String.join("\uFEFF", files);
    return Files.write(folder.resolve("joined.txt"), all.getBytes(charset));
  }
}
