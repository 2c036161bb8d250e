package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.ApusException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No row in UTF-16 is plain, so that form of a file shows what the short cut must give. */
class PlainRowsTest {
  record Full(String a, double b, long c, Optional<Integer> d, Optional<BigDecimal> f) {
    Full {
      if (c == 13) {
        throw new IllegalArgumentException("unlucky");
      }
    }
  }

  record Sparse(Optional<String> a, Optional<Double> b, Optional<LocalDate> e) {}

  record Texts(String a, String b) {}

  private static final List<String> ODD_CELLS =
      List.of(
          ("~ ~NA~ NA ~-~.~-.~5.~.5~-0~-0.0~+3~1e3~12.0~12,0~1.000~1,000~1.234~1,234~0.125~12,5~12.5~1.2.3"
                  + "~1 234~ 7 ~3000000000~123456789012345~1234567890123456789~0.1234567890123456~1p5~x"
                  + "~\"q\"~\"1,5\"~a\"b~\"open~é~\t~\0~2024-02-30~2024-02-28~exactly-16-chars"
                  + "~exactly-16-chars+~a cell of more than sixty-four characters, which needs a buffer of its own")
              .split("~", -1));

  @TempDir Path folder;
  private final Map<Class<?>, Long> compared = new HashMap<>();

  @Test
  void anyFileReadsAsItDoesWithoutTheShortCut() throws Exception {
    for (int seed = 0; seed < 150; seed++) {
      String text = randomFile(new Random(seed));
      assertSameBothWays(text, Full.class, UnaryOperator.identity());
      assertSameBothWays(text, Full.class, csv -> csv.decimalMark(','));
      assertSameBothWays(text, Full.class, csv -> csv.missing("17"));
      assertSameBothWays(text, Sparse.class, UnaryOperator.identity());
      assertSameBothWays(text, Texts.class, UnaryOperator.identity());
      assertSameBothWays(text, Texts.class, csv -> csv.column("b", "a"));
    }
    assertThat(compared)
        .as("records, since two ways that both fail at once agree too")
        .containsOnlyKeys(Full.class, Sparse.class, Texts.class)
        .allSatisfy((type, records) -> assertThat(records).isGreaterThan(10_000));
  }

  @Test
  void moreKeysThanAreRememberedAreAllReadRightly() throws Exception {
    Random random = new Random(1);
    List<Texts> rows = new ArrayList<>();
    StringBuilder text = new StringBuilder("a,b\n");
    for (int i = 0; i < 60_000; i++) {
      Texts row = new Texts("slowly-new-" + i / 5, "k" + random.nextInt(1_000_000));
      rows.add(row);
      text.append(row.a()).append(',').append(row.b()).append('\n');
    }
    Path file = Files.writeString(folder.resolve("keys.csv"), text);

    List<Object> read = Reading.values(Csv.read(file, Texts.class));

    assertThat(read).isEqualTo(rows);
    assertThat(((Texts) read.get(7)).a()).isSameAs(((Texts) read.get(8)).a());
  }

  private <R extends Record> void assertSameBothWays(
      String text, Class<R> type, UnaryOperator<CsvSource<R>> settings) throws Exception {
    List<Object> outcome = outcomeOf(text, UTF_8, type, settings);
    assertThat(outcome).as(text).isEqualTo(outcomeOf(text, UTF_16, type, settings));
    long records =
        outcome.stream()
            .filter(one -> one instanceof Reading.Item item && type.isInstance(item.value()))
            .count();
    compared.merge(type, records, Long::sum);
  }

  /** What was read, and then why the reading stopped, if it did. */
  private <R extends Record> List<Object> outcomeOf(
      String text, Charset charset, Class<R> type, UnaryOperator<CsvSource<R>> settings)
      throws Exception {
    Path file = Files.writeString(folder.resolve("in.csv"), text, charset);
    List<Object> outcome = new ArrayList<>();
    try (Reading<R> reading =
        new Reading<>(settings.apply(Csv.read(file, type).charset(charset)), null)) {
      for (List<Reading.Item> next = reading.next(1); !next.isEmpty(); next = reading.next(1)) {
        outcome.addAll(next);
      }
    } catch (ApusException e) {
      outcome.add(e.getMessage());
    }
    return outcome;
  }

  private static String randomFile(Random random) {
    String separator = List.of(",", ";", "\t").get(random.nextInt(3));
    String mark = separator.equals(",") || random.nextBoolean() ? "." : ",";
    String header = String.join(separator, "a", "b", "c", "d", "e", "f", "unread");
    StringJoiner text = new StringJoiner(List.of("\n", "\n", "\r\n", "\r").get(random.nextInt(4)));
    text.add(header);
    for (int row = 0; row < 200; row++) {
      List<String> cells = new ArrayList<>();
      cells.add("key " + random.nextInt(20));
      cells.add(random.nextInt(-999, 999) + (row < 10 ? "" : mark + random.nextInt(2000)));
      cells.add(String.valueOf(random.nextInt(-50, 50)));
      cells.add(String.valueOf(random.nextInt()));
      cells.addAll(List.of("2024-03-0" + random.nextInt(1, 10), "17", "z"));
      switch (random.nextInt(30)) {
        case 0 -> cells.remove(6);
        case 1 -> cells.add(random.nextBoolean() ? "" : "more");
        case 2 -> cells.replaceAll(cell -> "");
        case 3 -> cells = List.of(header);
        case 4 -> cells = row % 9 == 0 ? List.of("b", "a", "c", "d", "e", "f", "unread") : cells;
        default -> {
          while (random.nextInt(3) == 0) {
            cells.set(random.nextInt(7), ODD_CELLS.get(random.nextInt(ODD_CELLS.size())));
          }
        }
      }
      text.add(String.join(separator, cells));
    }
    return text.toString();
  }
}
