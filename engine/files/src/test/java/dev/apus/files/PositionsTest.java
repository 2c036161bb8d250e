package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.connector.Source;
import dev.apus.files.Reading.Item;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** What a file gives depends neither on where reading began nor on how its bytes arrived. */
class PositionsTest {
  record Row(String key, Optional<Double> value) {}

  private static final List<String> CHARSETS =
      List.of("UTF-8", "windows-1252", "UTF-16", "UTF-16LE");
  private static final List<String> LINE_ENDS = List.of("\n", "\n", "\r\n", "\r", "\n\n");
  private static final List<String> KEYS =
      List.of(
          "a",
          "",
          "é",
          "ß«",
          "\u0a0d\uD83D\uDE00",
          "\"x;y\"",
          "\"x\r\ny\"",
          "\"\"\"\"",
          " \"p\" ",
          "\"open",
          "5\"",
          "\0\0z",
          "value;key\n0,5",
          "\"q\"r",
          "w".repeat(9000));
  private static final List<String> VALUES =
      List.of("1", "NA", "", "1.234", "1,234", "1,5", "x", "1;2", "\"7\"");

  private Path file;

  @BeforeProperty
  void createFile() throws IOException {
    file = Files.createTempFile("positions", ".csv");
  }

  @AfterProperty
  void deleteFile() throws IOException {
    Files.delete(file);
  }

  @Property(tries = 50, seed = "1")
  void readingFromAnyPositionEqualsReadingStraightThrough(@ForAll Random random) throws Exception {
    Charset charset = Charset.forName(any(CHARSETS, random));
    Files.write(file, content(charset, random));
    assertResumesAnywhere(Csv.read(file, Row.class).charset(charset));
    assertResumesAnywhere(Text.lines(file).charset(charset));
    assertResumesAnywhere(Text.lines(file));
  }

  @Property(tries = 50, seed = "2")
  void aFileThatArrivesInPiecesGivesWhatItGivesWhole(@ForAll Random random) throws Exception {
    Charset charset = Charset.forName(any(CHARSETS, random));
    byte[] content = content(charset, random);
    assertFollows(Csv.read(file, Row.class).charset(charset).following(), content, random);
    assertFollows(Text.lines(file).charset(charset).following(), content, random);
  }

  @Property(tries = 1)
  void theStoredFormatIsPinned() throws Exception {
    String first = "0122b038ba11b038ba1106055554465f382c";
    String second = "0222b038ba11b038ba1106055554462d382c016801016901016600020406";
    Files.writeString(file, "key;value\né;1,5\nb;1.234\n");

    try (Reading<Row> reading =
        new Reading<>(Csv.read(file, Row.class), HexFormat.of().parseHex(first))) {
      assertThat(reading.rest()).containsExactly(new Item(3, new Row("b", Optional.of(1234.0))));
    }
    FilePosition read = FilePosition.CODEC.fromBytes(HexFormat.of().parseHex(second));
    assertThat(List.of(read.start, read.header, read.file))
        .containsExactly(
            new FilePreamble("UTF-8", "h", true),
            "i",
            Optional.of(new FileAttributes("f", 0, 1, 2, 3)));
    assertThat(HexFormat.of().formatHex(FilePosition.CODEC.toBytes(read))).isEqualTo(second);
  }

  private static <T> void assertResumesAnywhere(Source<T, FilePosition> source) throws Exception {
    List<Item> all = Reading.all(source);
    try (Reading<T> stepping = new Reading<>(source, null)) {
      for (int done = 1; done <= all.size(); done++) {
        assertThat(stepping.next(1)).containsExactly(all.get(done - 1));
        try (Reading<T> resumed = new Reading<>(source, stepping.position())) {
          assertThat(resumed.rest()).isEqualTo(all.subList(done, all.size()));
        }
      }
    }
  }

  /** One reader stays open throughout, and another is opened anew for each piece. */
  private <T> void assertFollows(Source<T, FilePosition> source, byte[] content, Random random)
      throws Exception {
    Files.write(file, new byte[0]);
    List<Item> kept = new ArrayList<>();
    List<Item> reopened = new ArrayList<>();
    byte[] position = null;
    try (Reading<T> open = new Reading<>(source, null)) {
      for (int at = 0; at < content.length; ) {
        int end =
            Math.min(
                content.length,
                at + 1 + random.nextInt(at < 200 || random.nextBoolean() ? 6 : 3000));
        Reading.append(file, Arrays.copyOfRange(content, at, end));
        at = end;
        kept.addAll(open.rest());
        try (Reading<T> again = new Reading<>(source, position)) {
          position = reopened.addAll(again.rest()) ? again.position() : position;
        }
      }
    }
    assertThat(kept).isEqualTo(Reading.all(source)).isEqualTo(reopened);
  }

  private static byte[] content(Charset charset, Random random) throws IOException {
    StringBuilder text = new StringBuilder("key;value\nmark;0,5");
    for (int rows = random.nextInt(40); rows > 0; rows--) {
      text.append(any(LINE_ENDS, random))
          .append(any(KEYS, random))
          .append(';')
          .append(any(VALUES, random));
    }
    byte[] bytes = text.append(random.nextBoolean() ? "\r\n" : "").toString().getBytes(charset);
    return random.nextInt(4) == 0 ? Reading.gzip(bytes) : bytes;
  }

  private static String any(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
