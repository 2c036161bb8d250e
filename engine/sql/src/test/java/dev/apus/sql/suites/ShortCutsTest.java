package dev.apus.sql.suites;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.sql.Row;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is computed in a quicker way where that can be done equals what the plain way gives. */
class ShortCutsTest {
  private static final InputTable NUMBERS = InputTable.of("t", "n BIGINT, band BIGINT");
  private static final InputTable TEXTS = InputTable.of("t", "s VARCHAR, place BIGINT");

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 3, 40, 70})
  void distinctNumbersAreCountedUnderAnyNumberOfFilters(int filters) {
    Random random = new Random(filters);
    List<Row> rows =
        LongStream.concat(
                LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE),
                random.longs(2000, -300, 300))
            .mapToObj(n -> Rows.of(n, random.nextInt(filters + 1)))
            .toList();
    String counts =
        IntStream.range(0, filters)
            .mapToObj(", COUNT(DISTINCT n) FILTER (WHERE band = %d)"::formatted)
            .collect(joining());
    Object[] expected =
        LongStream.range(-1, filters)
            .mapToObj(
                band ->
                    rows.stream()
                        .filter(row -> band < 0 || Long.valueOf(band).equals(row.get(1)))
                        .map(row -> row.get(0))
                        .distinct()
                        .count())
            .toArray();
    try (QueryRun run = QueryRun.start("SELECT COUNT(DISTINCT n)" + counts + " FROM t", NUMBERS)) {
      run.send(NUMBERS.with(rows.subList(0, 900))).send(NUMBERS, null, 0);
      assertThat(run.send(NUMBERS.with(rows)).finish()).containsExactly(Rows.of(expected));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "//", "a/"})
  void aPartWithAConstantIndexIsThatWithAnyOther(String separator) {
    List<Row> rows =
        List.of("", "/", "a", "a/", "/a", "a//b", "a///b/", "a/a/a/b").stream()
            .map(text -> Rows.of(text, 0))
            .toList();
    String differs =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    "SPLIT_INDEX(s, '%1$s', %2$d) IS DISTINCT FROM SPLIT_INDEX(s, '%1$s', place + %2$d)"
                        .formatted(separator, i))
            .collect(joining(" OR "));
    assertThat(
            QueryRun.answer(
                "SELECT COUNT(*), COUNT(*) FILTER (WHERE " + differs + ") FROM t",
                TEXTS.with(rows)))
        .containsExactly(Rows.of(rows.size(), 0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0.908 * n > %s", "n * 2.5 < %s", "n >= %s", "-0.5 * n <= %s", "0.0 * n < %s"})
  void aScaledWholeNumberComparesWithAConstantAsWithAnyDecimal(String comparison) {
    List<Row> rows =
        LongStream.concat(LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE), LongStream.range(-9, 9))
            .mapToObj(n -> Rows.of(n, 0))
            .toList();
    String differs =
        Stream.of("2.724", "-2.724", "5.0", "-5.0", "0.3", "-0.3", "9223372036854775807.5")
            .map(
                limit ->
                    "(%s) <> (%s)"
                        .formatted(
                            comparison.formatted(limit), comparison.formatted(limit + " + band")))
            .collect(joining(" OR "));
    assertThat(
            QueryRun.answer(
                "SELECT COUNT(*), COUNT(*) FILTER (WHERE " + differs + ") FROM t",
                NUMBERS.with(rows)))
        .containsExactly(Rows.of(rows.size(), 0));
  }

  @Test
  void patternsGiveEachTextItsOwnResultWhetherOrNotTextsRepeat() {
    int distinct = 20_000;
    List<Row> rows =
        IntStream.concat(IntStream.range(0, 300).map(i -> i % 10), IntStream.range(0, distinct))
            .mapToObj(i -> Rows.of(i % 2 == 0 ? "id=" + i : "none " + i, i))
            .toList();
    String text =
        """
        SELECT COUNT(*) FILTER (WHERE REGEXP_EXTRACT(s, '(i)d=([0-9]+)', 2) = CAST(place AS VARCHAR)),
          COUNT(*) FILTER (WHERE REGEXP_EXTRACT(s, '(i)d=([0-9]+)', 1) IS NULL),
          COUNT(*) FILTER (WHERE s LIKE 'n_ne%')
        FROM t""";
    int half = rows.size() / 2;
    assertThat(QueryRun.answer(text, TEXTS.with(rows))).containsExactly(Rows.of(half, half, half));
  }
}
