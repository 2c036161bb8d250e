package dev.apus.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTextTest {
  sealed interface Shape {}

  record Dot() implements Shape {}

  record Circle(double radius) implements Shape {
    Circle {
      if (radius < 0) {
        throw new IllegalArgumentException("negative");
      }
    }
  }

  record All(
      String text,
      BigDecimal price,
      @Nullable Integer rank,
      Optional<DayOfWeek> day,
      Map<Instant, Set<Long>> seen,
      List<Shape> shapes,
      ZonedDateTime at,
      boolean isOpen) {}

  record Small(
      int n,
      Optional<String> s,
      Optional<Map<Long, Float>> m,
      Optional<Shape> shape,
      Optional<int[]> raw) {}

  private static final All ALL =
      new All(
          "a \"b\", c)\né\\",
          new BigDecimal("1.10"),
          null,
          Optional.of(DayOfWeek.MONDAY),
          Map.of(Instant.parse("2026-03-01T12:00:00Z"), Set.of(9_007_199_254_740_993L)),
          List.of(new Dot(), new Circle(Double.POSITIVE_INFINITY)),
          ZonedDateTime.parse("2026-03-01T12:00+01:00[Europe/Berlin]"),
          true);

  @Test
  void whatTheStateCommandShowsIsReadBack(@TempDir Path folder) {
    ValueSpec<All> spec = States.value("all", Codec.ofRecord(All.class));
    Pipeline pipeline =
        Pipeline.named("shown")
            .parallelism(1)
            .initialState("keep", spec, () -> Stream.of(new KeyValue<>("k", ALL)));
    pipeline
        .inbox("in", Codec.STRING)
        .keyBy(key -> key, Codec.STRING)
        .<String>swift(
            "keep",
            Codec.STRING,
            (context, out) -> {
              context.register(spec);
              return key -> {};
            });
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      String shown = job.inspect("k").toCompletableFuture().join().get(0).value();

      assertThat(ValueText.parse(ValueType.of(All.class), shown)).isEqualTo(ALL);
    }
  }

  @Test
  void jsonMayLeaveOutWhatIsOptional() {
    String json = " {\"s\": \"\\u00e9\\t\",\n \"m\": {\"1\": 1e2}, \"n\": -3} ";

    assertThat(ValueText.parse(ValueType.of(Small.class), json))
        .isEqualTo(
            new Small(
                -3,
                Optional.of("é\t"),
                Optional.of(Map.of(1L, 100f)),
                Optional.empty(),
                Optional.empty()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "null", "", " \"a\" ", "{\"a\": 1}"})
  void textStaysAsItIs(String text) {
    assertThat(ValueText.parse(ValueType.of(String.class), text)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          5                            | Small(...) or a JSON object is due at '5'
          {}                           | field 'n' is missing
          {n: 1.5}                     | in field 'n', '1.5' is not a whole number
          {n: 2147483648}              | is not a whole number of 32 bits
          {n: null}                    | 'null' is not a whole number
          {n: 1, n: 2}                 | field 'n' is given twice
          {n: 1, x: 2}                 | there is no field 'x'
          {n: 1                        | '}' is due at the end
          {n: 1} 2                     | the end is due at '2'
          {n: 1, s: 007}               | text in double quotes is due at '007}'
          {n: 1, s: "a}                | '"' is due at the end
          {n: 1, s: "\\q"}              | one of JSON's escapes
          {n: 1, m: {1: 1e39}}         | '1e39' is not a number of 32 bits
          {n: 1, m: {1: 1f}}           | '1f' is not a number
          {n: 1, m: {1: 1, 01: 2}}     | the key '1' is given twice
          {n: 1, shape: Square()}      | Dot(...) or Circle(...) is due
          {n: 1, shape: Circle(radius: -1)} | Circle refuses it
          {n: 1, raw: [1]}             | int[] cannot be read from text
          """)
  void whatDoesNotFitIsNamed(String text, String explanation) {
    assertThatThrownBy(() -> ValueText.parse(ValueType.of(Small.class), text))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(explanation);
  }
}
