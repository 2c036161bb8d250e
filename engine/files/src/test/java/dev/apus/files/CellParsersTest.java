package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cell gives its exact value or a complaint, never a guess. */
class CellParsersTest {
  private static final String DOUBT =
      "could have decimals or grouped thousands. Give the decimal mark with --decimal-mark or CsvSource.decimalMark";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1234.5",
        "1234,5",
        "+1234.50",
        "1,234.5",
        "1.234,5",
        "1 234,5",
        "1'234.5",
        "1.2345e3",
        " 1234.5 "
      })
  void numbersAreReadInAnyPlainSpelling(String cell) {
    assertThat(read(Double.class, ';', cell)).containsExactly(1234.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NaN",
        "Infinity",
        "-inf",
        "1f",
        "0x1p3",
        "-",
        ".",
        "1e",
        "1.2.3",
        "12,34.5",
        "5%"
      })
  void otherTextIsNotANumber(String cell) {
    for (Class<?> type : List.of(Double.class, Long.class, BigDecimal.class)) {
      assertThat(read(type, ';', cell)).containsExactly("is not a number");
    }
  }

  @Test
  void threeDigitsAfterAMarkAreJudgedByTheFile() {
    assertThat(read(Double.class, ';', "1,234", "1.234")).containsExactly(DOUBT, DOUBT);
    assertThat(read(Double.class, ';', "0,5", "1,234", "1.234"))
        .containsExactly(0.5, 1.234, 1234.0);
    assertThat(read(Double.class, '\t', "0.5", "1,234", "1.234"))
        .containsExactly(0.5, 1234.0, 1.234);
    assertThat(read(Long.class, ';', "1.000.000", "1.250")).containsExactly(1_000_000L, 1250L);
    assertThat(read(Double.class, ';', "0,5", "0.5", "1.234")).containsExactly(0.5, 0.5, DOUBT);
  }

  @Test
  void betweenCommasAPointIsAlwaysDecimal() {
    assertThat(read(Double.class, ',', "1,234", "1.234", "1,234"))
        .containsExactly(DOUBT, 1.234, 1234.0);
    assertThat(read(Double.class, ',', "0,5", "1.234")).containsExactly(0.5, 1.234);
    assertThat(read(Integer.class, ',', "1,000", "1.000")).containsExactly(1000, 1);
  }

  @Test
  void numbersMustFitTheirType() {
    String tooLarge = "is out of range";
    assertThat(read(Integer.class, ',', "-2147483648", "2147483648", "12.0", "12.5"))
        .containsExactly(Integer.MIN_VALUE, tooLarge, 12, "is not a whole number");
    assertThat(read(Long.class, ',', "9223372036854775807", "9223372036854775808"))
        .containsExactly(Long.MAX_VALUE, tooLarge);
    assertThat(read(Double.class, ',', "1e999")).containsExactly(tooLarge);
    assertThat(read(BigDecimal.class, ';', "1,50", "1e999999999"))
        .containsExactly(new BigDecimal("1.50"), tooLarge);
  }

  @Test
  void doublesAreRoundedAsTheJdkRoundsThem() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String cell =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
              .toPlainString();
      assertThat(read(Double.class, ',', cell)).containsExactly(Double.parseDouble(cell));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-31T00:00:00Z",
        "2024-03-31 00:00:00",
        "2024-03-31 00:00",
        "2024/03/31 00:00",
        "2024-03-31",
        "2024-03-31T00:00:00.000z",
        "2024-03-31T02:00+02:00",
        "2024-03-31 05:30:00 +0530",
        "2024-03-30 19:00:00-05",
        "2024-03-31 00:00:00 UTC",
        "2024-03-31T01:00+01:00[Europe/Paris]"
      })
  void timesAreIso8601(String cell) {
    assertThat(read(Instant.class, ',', cell))
        .containsExactly(Instant.parse("2024-03-31T00:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2023-02-29T00:00:00",
        "2023-02-29 00:00",
        "2024-03-31 25:00",
        "2024-03-31 1:00 PM"
      })
  void otherTextIsNotATime(String cell) {
    assertThat(read(Instant.class, ',', cell))
        .containsExactly("is not a time such as 2024-03-31T14:05:00Z. Other forms need a pattern");
  }

  @Test
  void wordsIgnoreCase() {
    assertThat(read(Boolean.class, ',', "TRUE", "no", "1", "maybe"))
        .containsExactly(true, false, true, "is not true or false");
    assertThat(read(DayOfWeek.class, ',', "MONDAY", "Friday"))
        .containsExactly(DayOfWeek.MONDAY, DayOfWeek.FRIDAY);
  }

  @Test
  void anUnsupportedTypeIsRefusedAtOnce() {
    record Tagged(List<String> tags) {}
    assertThatThrownBy(() -> Csv.read(Path.of("in.csv"), Tagged.class))
        .hasMessageStartingWith("Tagged.tags is a java.util.List");
  }

  /** Reads cells as if they followed each other in a file, and gives each value or complaint. */
  private static List<Object> read(Class<?> type, char separator, String... cells) {
    NumberParser numbers = new NumberParser(separator, NumberParser.UNKNOWN_MARK, false);
    List<Object> results = new ArrayList<>();
    for (String cell : cells) {
      try {
        results.add(
            CellParsers.parserOf(type, new ReadOptions(Path.of("in"))).parse(cell, numbers));
      } catch (BadCellException e) {
        results.add(e.getMessage());
      }
    }
    return results;
  }
}
