package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Expressions at the edges, with PostgreSQL's answers. Each is tried on columns and on literals,
 * since the planner may work out the second itself.
 */
class EdgeValuesTest {
  private static final InputTable EDGES =
      InputTable.of(
              "t",
              "id BIGINT, zero BIGINT, most BIGINT, fewest BIGINT, half DECIMAL, huge DOUBLE, word VARCHAR")
          .with(
              Rows.of(1, 0, Long.MAX_VALUE, Long.MIN_VALUE, new BigDecimal("0.5"), 1e308, "a😀c"));
  private static final Map<String, String> LITERALS =
      Map.of(
          "id", "1",
          "zero", "0",
          "most", "9223372036854775807",
          "fewest", "(-9223372036854775807 - 1)",
          "half", "0.5",
          "huge", "1E308",
          "word", "'a😀c'");

  @Test
  void haveTheKnownAnswers() {
    Map<String, Object> answers = new LinkedHashMap<>();
    answers.put("most - id + id", Long.MAX_VALUE);
    answers.put("2147483647 + id", 2_147_483_648L);
    answers.put("MOD(fewest, -id)", 0L);
    answers.put("-7 / (id + 1)", -3L);
    answers.put("most + half", new BigDecimal("9223372036854775807.5"));
    answers.put("most * 10.0", new BigDecimal("92233720368547758070"));
    answers.put("most > most - half", true);
    answers.put("half / 5 + 0.2 = 0.3", true);
    answers.put("ROUND(id / 3.0, 12)", new BigDecimal("0.333333333333"));
    answers.put("ROUND(-half)", -1L);
    answers.put("CAST(half + 2 AS BIGINT)", 3L);
    answers.put("CAST(CAST(half + 2 AS DOUBLE) AS BIGINT)", 2L);
    answers.put("CAST(half * 0.25 AS DECIMAL(3, 2))", new BigDecimal("0.13"));
    answers.put("CAST(fewest AS VARCHAR)", "-9223372036854775808");
    answers.put("CAST(CAST(half AS DOUBLE) AS VARCHAR)", "0.5");
    answers.put("CAST(CAST(id AS DOUBLE) AS VARCHAR)", "1");
    answers.put("CAST('NaN' AS DOUBLE) > huge", true);
    answers.put("-CAST(zero AS DOUBLE) = 0", true);
    answers.put("POWER(zero, zero)", 1.0);
    answers.put("CHAR_LENGTH(word)", 3L);
    answers.put("SUBSTRING(word FROM zero FOR 3)", "a😀");
    answers.put("SUBSTRING(word FROM -5)", "a😀c");
    answers.put("POSITION('c' IN word)", 3L);
    answers.put("word LIKE 'a_c'", true);
    answers.put("word > 'aﬁ'", true);
    answers.put("word = word || ' '", false);
    answers.put("INITCAP('hi THERE ' || CAST(id AS VARCHAR))", "Hi There 1");
    answers.put("REPEAT(word, -id)", "");
    answers.put("word || '\"); \\u0022 */'", "a😀c\"); \\u0022 */");
    answers.put("CASE WHEN zero = 0 THEN -1 ELSE id / zero END", -1L);
    answers.put("COALESCE(id, id / zero)", 1L);
    answers.put("DATE '2024-01-31' + id * INTERVAL '1' MONTH", LocalDate.of(2024, 2, 29));
    answers.put("DATE '1582-10-04' + id * INTERVAL '1' DAY", LocalDate.of(1582, 10, 5));
    answers.put(
        "CAST(DATE '2024-01-01' + id * INTERVAL '1' HOUR AS DATE)", LocalDate.of(2024, 1, 1));
    answers.put(
        "CASE WHEN id > 0 THEN id * 2000000000 * 10 ELSE half END", new BigDecimal("20000000000"));
    answers.put("CAST(word AS VARCHAR(2))", "a😀");
    answers.put("CAST(id AS VARCHAR) SIMILAR TO '[[:digit:]]+'", true);
    answers.put("id * 10 > '9'", true);
    answers.put("TIME '23:30:00' + id * INTERVAL '1' HOUR", LocalTime.of(0, 30));
    Map<String, List<@Nullable Object>> expected = new LinkedHashMap<>();
    answers.forEach(
        (expression, answer) -> {
          expected.put(expression, Collections.singletonList(answer));
          expected.put(withLiterals(expression), Collections.singletonList(answer));
        });

    assertThat(ExpressionTable.faultsOf(EDGES, expected)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "most + id",
        "fewest - id",
        "most * 2",
        "-fewest",
        "ABS(fewest)",
        "fewest / -id",
        "ROUND(most, -1) - most - most - most",
        "id / zero",
        "MOD(id, zero)",
        "half / zero",
        "huge / zero",
        "huge * 10",
        "EXP(huge)",
        "SQRT(-id)",
        "LN(zero)",
        "ASIN(id + 1)",
        "POWER(zero, -id)",
        "CAST(huge AS BIGINT)",
        "CAST(most + half AS BIGINT)",
        "CAST(most AS INTEGER)",
        "CAST(id * 3000000000 AS INTEGER)",
        "CAST(half * 200 AS DECIMAL(4, 2))",
        "CAST(word AS BIGINT)",
        "CAST(word AS DOUBLE)",
        "CAST(word AS BOOLEAN)",
        "CAST('2023-02-2' || CAST(id + 8 AS VARCHAR) AS DATE)",
        "SUBSTRING(word FROM 1 FOR -id)",
        "TIMESTAMP '2024-01-01 00:00:00' + most * INTERVAL '1' DAY"
      })
  void areErrorsAndNeverWrongValues(String expression) {
    for (String text : List.of(expression, withLiterals(expression))) {
      assertThatThrownBy(() -> QueryRun.answer("SELECT " + text + " FROM t", EDGES), "%s", text)
          .isInstanceOf(ApusException.class)
          .message()
          .doesNotContainIgnoringCase("no match found")
          .doesNotContainIgnoringCase("not supported");
    }
  }

  private static String withLiterals(String expression) {
    return Pattern.compile("\\b[a-z]+\\b")
        .matcher(expression)
        .replaceAll(
            name -> Matcher.quoteReplacement(LITERALS.getOrDefault(name.group(), name.group())));
  }
}
