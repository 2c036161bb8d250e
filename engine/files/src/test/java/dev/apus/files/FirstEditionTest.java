package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.files.Reading.Rejected;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that Apus 0.1 began gets the records, and the partitions' names, that it got then. */
class FirstEditionTest {
  record Row(String key, double value, Optional<Instant> at) {
    Row(String key, double value) {
      this(key, value, Optional.empty());
    }
  }

  @TempDir Path folder;

  @Test
  void cellsAndNumbersAreReadAsTheyWere() throws Exception {
    String text =
        "key;value;at\nNA;1\n\"NA\";1\n\"\";1\na;1.250\nb;12,5\nc;1;1711843200250001\nvalue;key;at\n7;8\n\0d;9\n";
    CsvSource<Row> source = Csv.read(Files.writeString(folder.resolve("in.csv"), text), Row.class);

    assertThat(Reading.values(source.with(old -> old.isFirstEdition = true)))
        .map(value -> value instanceof Rejected ? "rejected" : value)
        .containsExactly(
            "rejected",
            "rejected",
            "rejected",
            new Row("a", 1.25),
            "rejected",
            "rejected",
            "rejected",
            new Row("7", 8),
            new Row("\0d", 9));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16LE", "UTF-16BE", "UTF-16"})
  void aFileHasTheSignatureOfItsText(String charset) throws Exception {
    Files.write(folder.resolve("_in.csv"), "Clé,value,at\nZoë,1,\n".getBytes(charset));
    CsvSource<Row> source = Csv.read(folder, Row.class).column("key", "clé");
    CRC32C digest = new CRC32C();
    digest.update("Zoë,1,".getBytes(UTF_8));

    assertThat(source.with(old -> old.isFirstEdition = true).largestPartitions(1))
        .containsExactly("_in.csv/#" + HexFormat.of().toHexDigits((int) digest.getValue()));
  }
}
