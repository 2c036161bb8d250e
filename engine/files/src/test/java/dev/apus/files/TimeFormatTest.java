package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A time is read as it was meant, or not at all. */
class TimeFormatTest {
  record Row(Instant time) {}

  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1711843200||2024-03-31T00:00:00Z",
        "1711843200.25||2024-03-31T00:00:00.250Z",
        "1711843200250||2024-03-31T00:00:00.250Z",
        "1711843200250001||2024-03-31T00:00:00.250001Z",
        "1711843200250001002||2024-03-31T00:00:00.250001002Z",
        "1000|epoch-micros|1970-01-01T00:00:00.001Z",
        "-1000|epoch-nanos|1969-12-31T23:59:59.999999Z",
        "2024-03-31 01:00:00||2024-03-31T00:00:00Z",
        "2024-03-31T01:00:00Z||2024-03-31T01:00:00Z",
        "2024-03-31 14:05:00 UTC||2024-03-31T14:05:00Z",
        "2024-07-01||2024-06-30T22:00:00Z",
        "2024-10-27T02:30||2024-10-27T00:30:00Z",
        "03/04/2024|dd/MM/yyyy|2024-04-02T22:00:00Z",
        "03/04/2024 1:05 pm|MM/dd/yyyy h:mm a|2024-03-04T12:05:00Z",
        "31/Mar/2024:00:00:00 +0000|dd/MMM/yyyy:HH:mm:ss Z|2024-03-31T00:00:00Z",
        "-1.5|epoch-seconds|1969-12-31T23:59:58.500Z",
        "1000|epoch-millis|1970-01-01T00:00:01Z"
      })
  void timesAreReadInTheirZone(String cell, @Nullable String pattern, Instant expected)
      throws BadCellException {
    assertThat(read(cell, pattern)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "03/04/2024",
        "3.4.24 10:00",
        "20240331",
        "2024033114",
        "240331140500",
        "202403311405",
        "20240331140500",
        "2024033114050000",
        "1000"
      })
  void whatCouldBeSeveralTimesAsksForThePattern(String cell) {
    assertThatThrownBy(() -> read(cell, null))
        .hasMessageContainingAll("more than one time", "pattern");
  }

  @ParameterizedTest
  @CsvSource({
    "31/02/2024,dd/MM/yyyy",
    "03/04/2024 01:05,dd/MM/yyyy hh:mm",
    "1711843200250,epoch-seconds",
    "9999999999999999999,epoch-seconds",
    "soon,epoch-millis"
  })
  void whatDoesNotFitItsPatternIsUnreadable(String cell, String pattern) {
    assertThatThrownBy(() -> read(cell, pattern)).isInstanceOf(BadCellException.class);
  }

  @Test
  void aFileThatBeginsWithAnAmbiguousTimeIsRefusedUntilItHasAPattern(@TempDir Path folder)
      throws IOException {
    var source =
        Csv.read(Files.writeString(folder.resolve("a.csv"), "time\n03/04/2024\n"), Row.class);

    assertThatThrownBy(source::check)
        .hasMessageContainingAll("a.csv, line 2", "'03/04/2024'", "timePattern");
    assertThatCode(source.timePattern("dd/MM/yyyy")::check).doesNotThrowAnyException();
    assertThatThrownBy(() -> source.timePattern("{")).hasMessageContaining("'{' is not a pattern");
  }

  private static @Nullable Object read(String cell, @Nullable String pattern)
      throws BadCellException {
    ReadOptions options = new ReadOptions(Path.of("in"));
    options.zone = BERLIN;
    options.timePattern = pattern;
    options.isWary = true;
    return new TimeFormat(options).parser().parse(cell, NumberParser.withMark('.'));
  }
}
