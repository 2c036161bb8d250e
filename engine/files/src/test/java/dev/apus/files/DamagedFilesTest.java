package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Source;
import dev.apus.files.Reading.Item;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever bytes a decoder is given, the outcome is a value, a rejected row or a clear error. */
class DamagedFilesTest {
  record Row(String key, Optional<Double> value, Optional<Instant> at) {}

  record Event(long id, Row row, List<BigDecimal> prices, Map<String, Boolean> flags) {}

  private static final List<String> CHARSETS =
      List.of("UTF-8", "UTF-8", "UTF-8", "windows-1252", "UTF-16", "UTF-16LE", "X-UTF-32LE-BOM");
  private static final String CSV =
      """
      key,value,at
      a,1.5,2024-03-31T14:05:00Z
      "é, ""b""\",-2e3,1711843200\r
       "two
      lines" , "1,234.5" ,2024-03-31 14:05+02:00
      "","",""
      "c",NA,"2024/03/31"
      """;
  private static final String JSON =
      """
      {"id":1,"row":{"key":"a","value":1.5},"prices":[1e3,"2.50"],"flags":{"new":true}}
      {"ID":"2","row":{"key":"\\u00e9é","at":1711843200},"prices":[],"flags":{},"x":[{"y":null}]}
      """;

  @TempDir Path folder;

  /** One try, with a seed of its own. */
  private interface Trial {
    void run(Random random) throws Exception;
  }

  @ParameterizedTest
  @ValueSource(chars = {',', ';', '\t', ' '})
  void csv(char separator) throws Exception {
    String text = CSV.replace(',', separator);
    CsvSource<Row> source = Csv.read(file(), Row.class).orJsonLines();
    forSeeds(
        random -> {
          CsvSource<Row> split =
              separator == ' ' || random.nextBoolean() ? source.separator(separator) : source;
          assertSurvives(random.nextInt(4) == 0 ? split.withoutHeader() : split, text, random);
        });
  }

  @Test
  void jsonLines() throws Exception {
    JsonLinesSource<Event> source = JsonLines.read(file(), Event.class);
    Files.writeString(file(), JSON);
    assertThat(Reading.values(source)).hasSize(2).hasOnlyElementsOfType(Event.class);
    forSeeds(random -> assertSurvives(source, JSON, random));
  }

  @Test
  void text() throws Exception {
    forSeeds(random -> assertSurvives(Text.lines(file()), CSV, random));
    forSeeds(random -> assertSurvives(Text.lines(file()).following(), CSV, random));
  }

  @Test
  void rowsBeforeDamageAreReadAndNoLineAfterItIsLost() throws Exception {
    String start = "key,value,at\nfirst,1.5,\n";
    byte[] whole = (start + "k,2.5,2024-03-31\n".repeat(20)).getBytes(UTF_8);
    CsvSource<Row> source = Csv.read(file(), Row.class);
    forSeeds(
        random -> {
          Files.write(file(), Damage.to(whole, start.length(), random));
          Reading.append(file(), "\nlast,3.5,\n");
          assertThat(Reading.values(source))
              .startsWith(new Row("first", Optional.of(1.5), Optional.empty()))
              .endsWith(new Row("last", Optional.of(3.5), Optional.empty()));
        });
  }

  @Test
  void gzipOfSeveralMembersGivesAllItsLinesOrAnError() throws Exception {
    byte[] member = Reading.gzip("a\nb\n".getBytes(UTF_8));
    byte[] whole = joined(member, member, member);
    // Its first two bytes say that a file is gzip.
    for (int length = 2; length <= whole.length; length++) {
      Files.write(file(), Arrays.copyOf(whole, length));
      if (length % member.length == 0) {
        assertThat(Reading.all(Text.lines(file()))).hasSize(2 * length / member.length);
      } else {
        assertThatThrownBy(() -> Reading.all(Text.lines(file())), "cut at %d", length)
            .hasMessageContaining("cut short");
      }
    }
    forSeeds(
        random -> {
          byte[] bytes = Damage.to(whole, 2, random);
          Files.write(file(), bytes);
          try {
            // A cut between two members leaves a whole file.
            assertThat(Reading.all(Text.lines(file())))
                .hasSize(2 * Math.round((float) bytes.length / member.length));
          } catch (ApusException e) {
            assertThat(e).hasMessageContainingAll("in.txt is a", "gzip file", "copy of it");
          }
        });
  }

  @Test
  void onlyZerosMayFollowGzipAndAFollowedFileWaitsForItsNextMember() throws Exception {
    byte[] member = Reading.gzip("a\n".getBytes(UTF_8));
    Files.write(file(), joined(member, member, new byte[100_000]));
    assertThat(Reading.values(Text.lines(file()))).containsExactly("a", "a");
    Reading.append(file(), "b\n");
    assertThatThrownBy(() -> Reading.all(Text.lines(file()))).hasMessageContaining("is not gzip");

    Files.write(file(), joined(member, Arrays.copyOf(member, 5)));
    assertThatThrownBy(() -> Reading.all(Text.lines(file()))).hasMessageContaining("cut short");
    try (Reading<String> reading = new Reading<>(Text.lines(file()).following(), null)) {
      assertThat(reading.rest()).containsExactly(new Item(1, "a"));
      Reading.append(file(), Arrays.copyOfRange(member, 5, member.length));
      assertThat(reading.rest()).containsExactly(new Item(2, "a"));
    }
  }

  @Test
  void cells() throws Exception {
    List<String> cells =
        List.of(
            "-1,234.5e3",
            "1.234.567,89",
            "9223372036854775807",
            "1e999999999",
            "2024-03-31T14:05:00Z",
            "2024/03/31 14:05:00.123 +02:00[Europe/Paris]",
            "+999999999-12-31T23:59:59-18",
            "1711843200250.5",
            "31/Mar/2024:00:00:00 +0000",
            "Monday");
    List<CellParsers.Parser> parsers =
        Stream.concat(
                Stream.of(
                        Integer.class,
                        Long.class,
                        Double.class,
                        Boolean.class,
                        BigDecimal.class,
                        DayOfWeek.class,
                        LocalDate.class,
                        Instant.class)
                    .map(type -> CellParsers.parserOf(type, new ReadOptions(file()))),
                Stream.of("epoch-seconds", "epoch-millis", "dd/MMM/yyyy:HH:mm:ss Z")
                    .map(
                        pattern ->
                            new ReadOptions(file()).with(given -> given.timePattern = pattern))
                    .map(times -> CellParsers.parserOf(Instant.class, times)))
            .toList();
    forSeeds(
        random -> {
          NumberParser numbers =
              new NumberParser(
                  random.nextBoolean() ? ',' : ';',
                  NumberParser.UNKNOWN_MARK,
                  random.nextBoolean());
          for (String cell : cells) {
            String damaged = new String(Damage.to(cell.getBytes(UTF_8), 0, random), UTF_8);
            for (CellParsers.Parser parser : parsers) {
              try {
                assertThat(String.valueOf(parser.parse(damaged, numbers)))
                    .doesNotContain("NaN", "Infinity");
              } catch (BadCellException e) {
                assertThat(e.getMessage()).matches("(is|has|can|could) .+");
              }
            }
          }
        });
  }

  @Test
  void storedPositions() throws Exception {
    Files.writeString(file(), CSV);
    CsvSource<Row> source = Csv.read(file(), Row.class);
    byte[] position;
    try (Reading<Row> reading = new Reading<>(source, null)) {
      reading.next(2);
      position = reading.position();
    }
    for (int length = 0; length < position.length; length++) {
      byte[] cut = Arrays.copyOf(position, length);
      assertThatThrownBy(() -> source.positionCodec().fromBytes(cut), "cut at %d", length)
          .hasMessageContaining("Damaged");
    }
    forSeeds(
        random -> {
          try (Reading<Row> reading = new Reading<>(source, Damage.to(position, 0, random))) {
            assertThat(reading.rest()).allMatch(item -> item.line() > 0);
          } catch (ApusException | CodecException e) {
            assertThat(e.getMessage()).containsPattern("Damaged|newer release|in\\.txt|constant");
          }
        });
    for (FilePosition impossible :
        List.of(
            new FilePosition(
                new Fingerprint(-1, 0, 0), 1, FilePreamble.PLAIN, "", '.', Optional.empty()),
            new FilePosition(
                new Fingerprint(0, 0, 0), 2, FilePreamble.PLAIN, "", '.', Optional.empty()),
            new FilePosition(
                new Fingerprint(0, 0, 0), 1, FilePreamble.PLAIN, "", '7', Optional.empty()))) {
      assertThatThrownBy(() -> FilePosition.CODEC.fromBytes(FilePosition.CODEC.toBytes(impossible)))
          .hasMessageContaining("no position in a file");
    }
  }

  @Test
  void namesOfStagedFiles() throws Exception {
    SinkWriter<String, String> writer =
        Text.write(folder).open(new CsvSinkTest.Writer("j", "out", 1, 0, 2));
    writer.write("line");
    String staged = writer.prepare(1);
    Path stranger = Files.createFile(folder.resolve(".out-j-" + "9".repeat(30) + "-0-1.draft"));
    forSeeds(
        random -> {
          String name = new String(Damage.to(staged.getBytes(UTF_8), 0, random), UTF_8);
          try {
            // Without its format, the name is the first release's for the same file.
            writer.publish(staged.endsWith(name) ? "" : name);
          } catch (ApusException e) {
            assertThat(e.getMessage()).containsPattern("sink 'out' is damaged. Restore|is gone");
          }
        });
    writer.discardAbandoned();
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.filter(file -> !file.toString().endsWith(".mark")))
          .containsExactlyInAnyOrder(
              folder.resolve(StagedFile.parse(staged, "out").name()), stranger);
    }
  }

  private <T> void assertSurvives(Source<T, FilePosition> source, String text, Random random)
      throws Exception {
    byte[] whole = text.getBytes(CHARSETS.get(random.nextInt(CHARSETS.size())));
    byte[] bytes = Damage.to(whole, 0, random);
    Files.write(file(), bytes);
    try {
      assertThat(Reading.all(source)).map(Item::line).isSorted().doesNotHaveDuplicates();
      source.check();
    } catch (ApusException e) {
      assertThat(e.getMessage()).contains("in.txt").endsWith(".").doesNotContain("Exception");
    }
  }

  private Path file() {
    return folder.resolve("in.txt");
  }

  private static byte[] joined(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Stream.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static void forSeeds(Trial trial) {
    Random seeds = new Random(1);
    for (int tried = 0; tried < Damage.TRIES; tried++) {
      long seed = seeds.nextLong();
      try {
        trial.run(new Random(seed));
      } catch (Exception | AssertionError e) {
        throw new AssertionError("Seed " + seed + " fails: " + e, e);
      }
    }
  }
}
