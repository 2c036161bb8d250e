package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.connector.SinkWriter;
import dev.apus.files.Reading.Rejected;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Input may reach each limit, and is refused beyond it. The large inputs would take many minutes if
 * their cost grew with the square of their size.
 */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
  record Pair(String a, String b) {}

  record Amount(BigDecimal a) {}

  private static final int MIB = 1 << 20;
  private static final Pair PAIR = new Pair("1", "2");

  @TempDir Path folder;

  @Test
  void onlyTheLineLimitsColumns() throws Exception {
    String others =
        IntStream.range(0, 100_000).mapToObj(n -> "c" + n + ",").collect(Collectors.joining());
    assertThat(pairs(others + "a,b\n" + "\"x\",".repeat(100_000) + "1,2\n")).containsExactly(PAIR);
    assertThatThrownBy(() -> pairs("a,b," + others + others + "\n1,2\n"))
        .hasMessageContaining("line 1: the line is longer than 1 MiB");
  }

  @Test
  void theHeaderIsSoughtNearTheTop() throws Exception {
    assertThat(pairs("title\n".repeat(99) + "a,b\n1,2\n")).containsExactly(PAIR);
    assertThatThrownBy(() -> pairs("title\n".repeat(100) + "a,b\n1,2\n"))
        .hasMessageContaining("has no column 'a'");
    String halfAMib = " ".repeat(MIB / 2 - 2) + "x\n";
    assertThat(pairs(halfAMib.repeat(2) + "a,b\n1,2\n")).containsExactly(PAIR);
    assertThatThrownBy(() -> pairs(halfAMib.repeat(2) + "\na,b\n1,2\n"))
        .hasMessageContaining("has no column 'a'");
  }

  @Test
  void rowsThatEachLeaveAQuoteOpenAreRejectedInOnePass() throws Exception {
    int rows = 250_000;
    assertThat(pairs("a,b\n" + "x\",\"y\n".repeat(rows) + "1,2\n"))
        .hasSize(rows + 1)
        .startsWith(new Rejected("a quote is not closed within 1 MiB", "x\",\"y"))
        .endsWith(new Rejected("a quote is not closed", "x\",\"y"), PAIR);
  }

  @Test
  void aRowThatClosesItsQuoteJustWithinTheLimitIsWholeAfterOneThatDoesNot() throws Exception {
    String filler = "z\n".repeat(MIB / 2 - 5);
    Path file = write("a,b\nx\",\"y\nx\",\"y\n" + filler + "é\"\n1,2\n");
    assertThat(Reading.all(Csv.read(file, Pair.class)))
        .containsExactly(
            new Reading.Item(2, new Rejected("a quote is not closed within 1 MiB", "x\",\"y")),
            new Reading.Item(3, new Pair("x\"", "y\n" + filler + "é")),
            new Reading.Item(MIB / 2, PAIR));
  }

  @Test
  void aSmallGzipFileWithAHugeLineNeedsNoMoreMemoryThanTheLongest() throws Exception {
    byte[] member = Reading.gzip("x".repeat(MIB).getBytes(UTF_8));
    Path file = folder.resolve("in.gz");
    for (int i = 0; i < 64; i++) {
      Reading.append(file, member);
    }
    try (RecordScanner scanner =
        RecordScanner.open(
            new OpenRequest(Text.lines(file).following().options, "in.gz", FilePreamble.PLAIN),
            RecordEnds.NO_CELLS)) {
      assertThat(scanner.next()).isFalse();
      assertThat(scanner.window.offset()).isEqualTo(64 * MIB);
      assertThat(scanner.window.bytes.length).isLessThanOrEqualTo(2 * MIB);
    }
  }

  @Test
  void aGzipFileMayHaveAnyNumberOfEmptyMembers() throws Exception {
    byte[] empty = Reading.gzip(new byte[0]);
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    members.writeBytes(Reading.gzip("a\n".getBytes(UTF_8)));
    IntStream.range(0, 100_000).forEach(unused -> members.writeBytes(empty));
    members.writeBytes(Reading.gzip("b\n".getBytes(UTF_8)));
    members.writeBytes(empty);
    Path file = Reading.append(folder.resolve("in.gz"), members.toByteArray());
    assertThat(Reading.values(Text.lines(file))).containsExactly("a", "b");
  }

  @Test
  void aNumberHasAThousandCharactersAndSuchAScale() throws Exception {
    String longest = "9".repeat(1000);
    Path file =
        write(
            String.join(
                "\n", "a", longest, "1e1000", "1e-1000", longest + 9, "9".repeat(MIB), "1e1001"));
    List<Object> read = Reading.values(Csv.read(file, Amount.class));
    assertThat(read.subList(0, 3))
        .map(amount -> ((Amount) amount).a().toString())
        .containsExactly(longest, "1E+1000", "1E-1000");
    assertThat(reasonsIn(read))
        .map(reason -> reason.replaceFirst(".*' ", ""))
        .containsExactly("is too long for a number", "is too long for a number", "is out of range");
  }

  @Test
  void aTimeIsInTheYearsZeroTo9999() throws Exception {
    record Moment(Instant a) {}
    Path file = write("a\n0000-01-01\n9999-12-31 23:59:59.9\n-0001-12-31\n+10000-01-01\n");
    List<Object> read = Reading.values(Csv.read(file, Moment.class));
    assertThat(reasonsIn(read)).hasSize(2).allMatch(reason -> reason.endsWith("years 0 to 9999"));
  }

  @Test
  void jsonHasADepthAndNamesOfALength() throws Exception {
    Path file =
        write(
            String.join(
                "\n",
                pairWith("x", "[".repeat(99) + "]".repeat(99)),
                pairWith("x".repeat(50_000), "9".repeat(1000)),
                pairWith("x", "[".repeat(100) + "]".repeat(100)),
                pairWith("x".repeat(50_001), "0"),
                pairWith("x", "9".repeat(1001))));
    List<Object> read = Reading.values(JsonLines.read(file, Pair.class));
    assertThat(read).startsWith(PAIR, PAIR);
    assertThat(reasonsIn(read))
        .hasSize(3)
        .allMatch(reason -> reason.contains("more than 100 deep"));
  }

  @Test
  void aMessageListsOnlyTheStartOfAFilesNames() throws Exception {
    String name = "x".repeat(50_000);
    assertThatThrownBy(JsonLines.read(write("{\"" + name + "\":1}\n"), Pair.class)::check)
        .message()
        .contains("a is missing")
        .hasSizeLessThan(1500);
    assertThatThrownBy(() -> pairs("A,".repeat(50_000) + "b\n"))
        .message()
        .contains("several columns")
        .hasSizeLessThan(1500);
  }

  @Test
  void everySeparatorThatIsAllowedWorks() throws Exception {
    record Entry(String text, double number) {}
    List<Entry> entries = List.of(new Entry("#1 x,y", 1.234e-9), new Entry("\"", -1.234));
    for (char separator = 0; separator < 128; separator++) {
      if (separator != '"' && !RecordEnds.isLineEnd(separator)) {
        Path output = folder.resolve("by-" + (int) separator);
        SinkWriter<Entry, String> writer =
            Csv.write(output, Entry.class)
                .separator(separator)
                .open(new CsvSinkTest.Writer("j", "out", 1, 0, 1));
        for (Entry entry : entries) {
          writer.write(entry);
        }
        writer.publish(writer.prepare(1));
        assertThat(Reading.values(Csv.read(output, Entry.class).separator(separator)))
            .as("separator %d", (int) separator)
            .isEqualTo(entries);
      }
    }
  }

  private static String pairWith(String name, String value) {
    return "{\"a\":1,\"b\":2,\"" + name + "\":" + value + "}";
  }

  private static List<String> reasonsIn(List<Object> read) {
    return read.stream()
        .filter(Rejected.class::isInstance)
        .map(rejected -> ((Rejected) rejected).reason())
        .toList();
  }

  private List<Object> pairs(String text) throws Exception {
    return Reading.values(Csv.read(write(text), Pair.class));
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("in.txt"), text);
  }
}
