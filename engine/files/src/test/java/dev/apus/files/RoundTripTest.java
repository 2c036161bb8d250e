package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the CSV sink writes, the CSV source reads back as it was. */
class RoundTripTest {
  enum Region {
    NA,
    EU
  }

  record Mixed(String a, double b, Optional<BigDecimal> c, Optional<Instant> d, Region e, long f) {}

  record Sparse(
      Optional<String> a, Optional<Double> b, Optional<LocalDate> c, Optional<Boolean> d) {}

  record Texts(String a, Optional<String> b) {}

  record OneText(Optional<String> a) {}

  record OneNumber(Optional<Double> a) {}

  record OneRegion(Optional<Region> a) {}

  private static final List<String> PIECES =
      List.of(
          "", "", "NA", "a", "b", "A", " ", "\t", "\u00a0", "\n", "\r", "\"", ",", ";", "|", "#",
          "\0", "\uFEFF", "é😀", "=1", "{", "\\N", "_", "\u0001");
  private static final List<Double> DOUBLES =
      List.of(
          1.234,
          -12.345,
          0.125,
          1000.0,
          -0.0,
          1e-9,
          Double.NaN,
          Double.NEGATIVE_INFINITY,
          Double.MAX_VALUE,
          Double.MIN_VALUE);

  private final Random random = new Random(1);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(chars = {',', ';', '\t', '|'})
  void anyRecordsReadBackTheSame(char separator) throws Exception {
    for (int trial = 0; trial < 100; trial++) {
      assertReadsBack(
          Mixed.class,
          separator,
          () ->
              new Mixed(
                  text(),
                  number(),
                  maybe(BigDecimal.valueOf(random.nextInt(-99_999, 99_999), random.nextInt(-2, 5))),
                  maybe(
                      any(
                          List.of(
                              Instant.MIN,
                              Instant.MAX,
                              Instant.ofEpochSecond(random.nextInt(), random.nextInt(2) * 7)))),
                  any(List.of(Region.values())),
                  random.nextLong() >> random.nextInt(64)));
      assertReadsBack(
          Sparse.class,
          separator,
          () ->
              new Sparse(
                  maybe(text()),
                  maybe(number()),
                  maybe(LocalDate.ofEpochDay(random.nextInt())),
                  maybe(random.nextBoolean())));
      assertReadsBack(Texts.class, separator, () -> new Texts(text(), maybe(text())));
      assertReadsBack(OneText.class, separator, () -> new OneText(maybe(text())));
      assertReadsBack(OneNumber.class, separator, () -> new OneNumber(maybe(number())));
      assertReadsBack(
          OneRegion.class, separator, () -> new OneRegion(maybe(any(List.of(Region.values())))));
    }
  }

  private <R extends Record> void assertReadsBack(Class<R> type, char separator, Supplier<R> any)
      throws Exception {
    List<R> records = Stream.generate(any).limit(random.nextInt(1, 60)).toList();
    Path file = folder.resolve("out.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      records.forEach(RowFormat.of(type).separatedBy(separator).begin(out));
    }

    Csv.read(file, type).check();
    assertThat(Reading.values(Csv.read(file, type))).as(Files.readString(file)).isEqualTo(records);
  }

  private String text() {
    return IntStream.range(0, random.nextInt(1, 4))
        .mapToObj(i -> any(PIECES))
        .collect(Collectors.joining());
  }

  private double number() {
    return random.nextInt(4) == 0 ? random.nextGaussian() : any(DOUBLES);
  }

  private <T> Optional<T> maybe(T value) {
    return Optional.of(value).filter(unused -> random.nextBoolean());
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
