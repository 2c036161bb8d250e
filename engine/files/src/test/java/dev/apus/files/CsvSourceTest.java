package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.files.Reading.Item;
import dev.apus.files.Reading.Rejected;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the same records as clean ones, and the rest is reported. */
class CsvSourceTest {
  record Row(String sensorId, double value) {}

  private static final List<Row> ROWS = List.of(new Row("Zoë", 1.5), new Row("b", -2));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sensorId,value\nZoë,1.5\nb,-2",
        "sensor_id,value\r\nZoë,1.5\r\nb,-2\r\n",
        "sensor_id,value\rZoë,1.5\rb,-2\r",
        "Sensor ID;VALUE\nZoë;1,5\nb;-2\n",
        "value\tunused, really\tsensor_id\n1.5\t\tZoë\n-2\t5\" wide\tb\n",
        "\"sensor_id\"\t\t\"value\"\n\"Zoë\"\t\t\"1.5\"\n \"b\"\t\t\"-2\"\n",
        "sensor_id,value,note\nZoë\0\0,1.5,x\0y\n\0\0b,-2\0,\n",
        "sensor_id|value\nZoë|1.5|\nb|-2|\n",
        "sep=;\nReadings, March\n\nsensor_id;value\n\nZoë;1.5\n;\n  \nb;-2\n\n",
        "\"sensor_id\",\"value\"\n\"Zoë\",\"1,5\"\n\"b\",\"-2\"\n",
        "sensor_id , \"value\"\n Zoë , 1.5\n \"b\" , \"-2\"\n",
        "sensor_id,value,note\nZoë,1.5\nb,-2,late\n"
      })
  void readsCommonLayouts(String text) throws Exception {
    assertThat(Reading.values(source(text))).isEqualTo(ROWS);
  }

  @Test
  void offsetsAreTheLinesThatAnEditorShows() throws Exception {
    assertThat(Reading.all(source("sensor_id,value\r\n\"a\r\n\"\"b\"\"\nc\",1\r\n\r\nd,2\r\n")))
        .containsExactly(new Item(2, new Row("a\r\n\"b\"\nc", 1)), new Item(6, new Row("d", 2)));
  }

  @Test
  void badRowsAreRejectedAndReadingGoesOn() throws Exception {
    assertThat(
            Reading.all(
                source("sensor_id,value\n,1\na,\na,NaN\na,1,5\n\"a,1\nb,2\n\"c\",3\n\"d,4\ne,5\n")))
        .containsExactly(
            new Item(2, new Rejected("sensorId is missing", ",1")),
            new Item(3, new Rejected("value is missing", "a,")),
            new Item(4, new Rejected("value 'NaN' is not a number", "a,NaN")),
            new Item(5, new Rejected("the row has 3 cells, and the header 2", "a,1,5")),
            new Item(6, new Rejected("a quote is not closed at the end of its cell", "\"a,1")),
            new Item(7, new Row("b", 2)),
            new Item(8, new Row("c", 3)),
            new Item(9, new Rejected("a quote is not closed", "\"d,4")),
            new Item(10, new Row("e", 5)));
  }

  @Test
  void aRowMayReachTheLimitButNotPassIt() throws Exception {
    String longest = "x".repeat(RecordScanner.MAX_RECORD_BYTES - 2);
    String text =
        "sensor_id,value\n%s,1\n%s,22\n\"open,3\n%s,4\n".formatted(longest, longest, longest);
    assertThat(Reading.all(source(text).following()))
        .map(item -> item.line() + (item.value() instanceof Rejected bad ? " " + bad.reason() : ""))
        .containsExactly(
            "2", "3 the line is longer than 1 MiB", "4 a quote is not closed within 1 MiB", "5");
  }

  @Test
  void aRepeatedHeaderIsNotARecord() throws Exception {
    record Pair(String a, String b) {}
    Path file = Reading.append(folder.resolve("in.csv"), "a,b\n1,2\na,b\n\uFEFFa,b\nxa,b\n");
    assertThat(Reading.values(Csv.read(file, Pair.class)))
        .containsExactly(
            new Pair("1", "2"),
            new Rejected("the row repeats the header", "a,b"),
            new Rejected("the row repeats the header", "a,b"),
            new Pair("xa", "b"));
  }

  @Test
  void naIsTextInATextColumnUnlessItIsSaidToBeMissing() throws Exception {
    String text = "sensor_id,value\nNA,1\n\"NA\",2\nNO,NA\n\"\",-999\n";
    Rejected noValue = new Rejected("value is missing", "NO,NA");

    assertThat(Reading.values(source(text)))
        .containsExactly(new Row("NA", 1), new Row("NA", 2), noValue, new Row("", -999));
    assertThat(Reading.values(source(text).missing("NA")))
        .containsExactly(
            new Rejected("sensorId is missing", "NA,1"),
            new Row("NA", 2),
            noValue,
            new Row("", -999));
    assertThat(Reading.values(source(text + "a,-999\na,0\na,0\na,0\n").missing("-999")))
        .contains(new Rejected("value is missing", "a,-999"));
    assertThat(Reading.values(source("\"sensor_id\",\"value\"\n\"\",\"1\"\n")))
        .containsExactly(new Rejected("sensorId is missing", "\"\",\"1\""));
  }

  @Test
  void aSecondHeaderGivesTheColumnsFromThereOn() throws Exception {
    String text =
        "sensor_id,value,humidity\na,20,55\nsensor_id,humidity,value\na,5,21\n\"Value\";\"sensor id\"\n1,5;\"b\"\n";

    assertThat(Reading.values(source(text)))
        .filteredOn(Row.class::isInstance)
        .containsExactly(new Row("a", 20), new Row("a", 21), new Row("b", 1.5));
    try (Reading<Row> first = new Reading<>(source(text), null)) {
      first.next(2);
      try (Reading<Row> resumed = new Reading<>(source(text), first.position())) {
        assertThat(resumed.next(1)).containsExactly(new Item(4, new Row("a", 21)));
      }
    }
  }

  @Test
  void aSecondHeaderIsNoticedWhereAllColumnsAreText() throws Exception {
    record Click(String user, String page) {}
    Path file =
        Reading.append(
            folder.resolve("in.csv"), "user,page\nu,home\npage,user\nhome,user\nuser,v\n");

    assertThat(Reading.values(Csv.read(file, Click.class)))
        .filteredOn(Click.class::isInstance)
        .containsExactly(new Click("u", "home"), new Click("user", "home"), new Click("v", "user"));
  }

  @Test
  void aSecondHeaderThatLacksAColumnStopsTheReading() throws Exception {
    assertRefused(
        source("sensor_id,value\na,1\nsensor_id,humidity\na,55\n"),
        "in.csv, line 3: this looks like a header with the columns sensor_id, humidity");
    assertRefused(
        source("sensor_id,value,pm25\na,20,1\nsensor_id,2m,pm25\na,5,2\n"), "line 3: this looks");
    assertRefused(
        source(",sensor_id,value\n0,a,20\n,sensor_id,co2\n0,a,5\n"), "line 3: this looks");
    assertThat(Reading.values(source("sensor_id,value\nvalue,NA\nvalue,oops\na,1\n")))
        .endsWith(new Row("a", 1));
  }

  @Test
  void inputWithNoUsableRowIsRefusedWithAnExample() throws Exception {
    String bad = "sensor_id,value\n" + "a,warm\n".repeat(1500);

    assertRefused(
        source(bad),
        "No row of the input can be used. The first is in.csv, line 2 (a,warm): value 'warm' is not a number.");
    assertRefused(source(bad).following(), "No row");
    assertThatCode(source(bad + "a,1\n")::check).doesNotThrowAnyException();
    assertThatCode(source("sensor_id,value\na,\nb,NA\n").following()::check)
        .doesNotThrowAnyException();
  }

  @Test
  void aRecordMayRefuseARow() throws Exception {
    record Positive(int value) {
      Positive {
        if (value <= 0) {
          throw new IllegalArgumentException("not positive");
        }
      }
    }
    assertThat(
            Reading.values(
                Csv.read(
                    Reading.append(folder.resolve("in.csv"), "value\n0\n1\n"), Positive.class)))
        .containsExactly(
            new Rejected("java.lang.IllegalArgumentException: not positive", "0"), new Positive(1));
  }

  @Test
  void columnsAndTheSeparatorCanBeChosen() throws Exception {
    CsvSource<Row> source = source("Temp:temp\n1:2\n").separator(':');
    assertThat(Reading.values(source.column("sensorId", "temp").column("value", "temp")))
        .containsExactly(new Row("2", 2));
    assertThatThrownBy(source.column("sensorId", "TEMP").column("value", "temp")::check)
        .hasMessageContaining("several columns that could be 'TEMP': Temp, temp");
    assertThatThrownBy(() -> source.column("id", "temp"))
        .hasMessageContaining("no field 'id'. Its fields are: sensorId, value");
  }

  @Test
  void aFileThatCannotBeReadIsRefusedByName() throws Exception {
    assertRefused(Csv.read(folder, Row.class), "has no files");
    assertRefused(
        Csv.read(folder.resolve("absent.csv"), Row.class).following(), "absent.csv does not exist");
    assertRefused(
        source("origin;value\na;1\n"),
        "in.csv has no column 'sensorId'. Its columns are: origin, value.");
    assertRefused(source("{\"sensorId\":\"a\",\"value\":1}\n"), "in.csv is JSON");
    assertRefused(source("PK\3\4 and a workbook"), "in.csv is an archive");
    assertRefused(
        source(Arrays.copyOf(Reading.gzip("sensor_id,value\n".getBytes(UTF_8)), 15)),
        "in.csv is a gzip file that was cut short");
  }

  @Test
  void partitionsAreVisibleFilesHoweverThePathIsSpelled() throws Exception {
    Files.createDirectory(folder.resolve("rejected"));
    for (String name : List.of("b.csv", "a.csv", ".c.csv")) {
      Files.createFile(folder.resolve(name));
    }
    assertThat(Csv.read(folder.resolve("rejected/.."), Row.class).partitions())
        .containsExactly("a.csv", "b.csv");
    Path link = Files.createSymbolicLink(folder.resolve(".link"), folder.resolve("a.csv"));
    assertThat(Csv.read(link, Row.class).partitions()).containsExactly("a.csv");
    assertThat(Reading.all(Csv.read(link, Row.class))).isEmpty();
  }

  private static void assertRefused(CsvSource<Row> source, String message) {
    assertThatThrownBy(source::check)
        .isInstanceOf(ApusException.class)
        .hasMessageContaining(message);
  }

  private CsvSource<Row> source(String text) throws IOException {
    return source(text.getBytes(UTF_8));
  }

  private CsvSource<Row> source(byte[] content) throws IOException {
    return Csv.read(Files.write(folder.resolve("in.csv"), content), Row.class);
  }
}
