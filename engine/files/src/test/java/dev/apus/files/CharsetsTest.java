package dev.apus.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.files.Reading.Rejected;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes become text by what is said about them, and never by a guess. */
class CharsetsTest {
  record Row(String city, double value) {}

  private static final String TEXT = "city,value\r\nКазань,1.5\r\nb,-2\r\n";
  private static final List<Row> ROWS = List.of(new Row("Казань", 1.5), new Row("b", -2));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkSaysWhichEvenAgainstTheOption(String charset) throws Exception {
    byte[] bytes = ('\uFEFF' + TEXT).getBytes(charset);

    assertThat(Reading.values(source(bytes))).isEqualTo(ROWS);
    assertThat(Reading.values(source(Reading.gzip(bytes)).charset(ISO_8859_1))).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "windows-1251",
        "KOI8-R",
        "Shift_JIS",
        "GB18030",
        "UTF-16LE",
        "UTF-16BE",
        "UTF-32"
      })
  void anotherCharacterSetIsAskedForAndThenRead(String name) throws Exception {
    CsvSource<Row> source = source(TEXT.getBytes(name));

    assertThatThrownBy(source::check).hasMessageContainingAll("in.csv, line ", "--charset");
    assertThatThrownBy(Text.lines(folder)::check)
        .hasMessageContainingAll("in.csv, line ", "--charset");
    source.charset(Charset.forName(name)).check();
    assertThat(Reading.values(source.charset(Charset.forName(name)))).isEqualTo(ROWS);
  }

  @Test
  void aDamagedByteRefusesANewJobNearTheTopAndFurtherOnCostsItsLine() throws Exception {
    String damage = "Gen\u00c3ve,7\n";
    String rest = new String("Zürich,4\n".getBytes(UTF_8), ISO_8859_1);
    CsvSource<Row> early =
        source(("city,value\n" + "a,1\n".repeat(998) + damage + rest).getBytes(ISO_8859_1));
    assertThatThrownBy(early::check)
        .hasMessageContaining("in.csv, line 1000: the line is not UTF-8");

    CsvSource<Row> late =
        source(("city,value\n" + "a,1\n".repeat(999) + damage + rest).getBytes(ISO_8859_1));
    late.check();
    assertThat(Reading.values(late))
        .endsWith(new Row("Zürich", 4))
        .filteredOn(Rejected.class::isInstance)
        .hasSize(1);
  }

  @Test
  void aFileKeepsTheCharacterSetThatItsPositionNames() throws Exception {
    CsvSource<Row> source = source("city,value\na,1\nZoë,2\n".getBytes(ISO_8859_1));

    try (Reading<Row> first = new Reading<>(source.charset(ISO_8859_1), null)) {
      first.next(1);
      try (Reading<Row> resumed = new Reading<>(source, first.position())) {
        assertThat(resumed.rest()).containsExactly(new Reading.Item(3, new Row("Zoë", 2)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"IBM037", "ISO-2022-JP"})
  void aCharacterSetInWhichLinesCannotBeFoundIsRefused(String name) {
    assertThatThrownBy(() -> Text.lines(folder).charset(Charset.forName(name)))
        .hasMessageContaining("Convert the files");
  }

  private CsvSource<Row> source(byte[] content) throws IOException {
    return Csv.read(Files.write(folder.resolve("in.csv"), content), Row.class);
  }
}
