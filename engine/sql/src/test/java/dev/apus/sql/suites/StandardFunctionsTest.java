package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.sql.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares functions with DuckDB's on awkward values, where DuckDB and PostgreSQL agree. */
class StandardFunctionsTest {
  private static final InputTable VALUES =
      InputTable.of(
              "t",
              "id BIGINT, n BIGINT, d DECIMAL, x DOUBLE, s VARCHAR, b BOOLEAN, dt DATE, ts TIMESTAMP")
          .with(
              row(1, 7, "2.50", 0.75, "Hello, World", true, "2024-02-29T13:45:59.123456Z"),
              row(2, -7, "-2.50", -2.25, "  two words ", false, "1969-12-31T23:59:59.999999Z"),
              row(3, 0, "0.00", 0.0, "", true, "1970-01-01T00:00:00Z"),
              row(4, 3_000_000_000L, "1234567.89", 1e9, "é😀ñ😀o", false, "2021-01-03T00:00:00.5Z"),
              row(5, 15, "-0.05", -0.125, "50%_a\\b'\nl", true, "1900-01-31T12:00:00Z"),
              Rows.of(6, null, null, null, null, null, null, null));

  /** An expression on each line, and after {@code <=>} DuckDB's words if they differ. */
  private static final Map<String, String> EXPRESSIONS =
      Map.of(
          "text",
          """
          s || '-' || s
          CHAR_LENGTH(s)
          CHARACTER_LENGTH(s)
          LENGTH(s)
          OCTET_LENGTH(s) <=> strlen(s)
          UPPER(s)
          LOWER(s)
          TRIM(s)
          TRIM(LEADING ' ' FROM s)
          TRIM(TRAILING 'o' FROM s)
          TRIM(BOTH 'Hdo' FROM s)
          LTRIM(s)
          RTRIM(s)
          SUBSTRING(s FROM 2)
          SUBSTRING(s FROM 2 FOR 2)
          SUBSTRING(s, 3, 0)
          SUBSTRING(s, 100, 5)
          SUBSTR(s, id, 3)
          LEFT(s, 2)
          LEFT(s, -2)
          RIGHT(s, 2)
          RIGHT(s, -2)
          POSITION('o' IN s)
          POSITION('' IN s)
          REPLACE(s, 'o', '00')
          REPLACE(s, '', 'x')
          OVERLAY(s PLACING 'xy' FROM 2 FOR 1) <=> s[1:1] || 'xy' || s[3:]
          REVERSE(s)
          REPEAT(s, 2)
          LPAD(s, 7, '*')
          RPAD(s, 7, '*-')
          CONCAT(s, '!', s)
          CONCAT_WS('-', s, 'z')
          ASCII(s)
          CHR(id + 228) <=> chr((id + 228)::INTEGER)
          SPLIT_PART(s, 'o', 2) <=> CASE WHEN s IS NOT NULL THEN split_part(s, 'o', 2) END
          SPLIT_INDEX(s, 'l', 1) <=> string_split(s, 'l')[2]
          TRANSLATE(s, 'lo', 'L')
          STARTS_WITH(s, 'He')
          MD5(s)
          s LIKE '%o%'
          s LIKE '_____'
          s LIKE '50%l'
          s LIKE '50!%!_%' ESCAPE '!'
          s NOT LIKE 'H.*'
          s LIKE '%' || LEFT(s, 1)
          s ILIKE 'hello%'
          s SIMILAR TO '(H|é)%' <=> regexp_full_match(s, '(H|é).*')
          REGEXP_EXTRACT(s, '([a-z])o', 1) <=> NULLIF(regexp_extract(s, '([a-z])o', 1), '')
          s < 'Z'
          s = ''
          s = '  two words'
          CASE WHEN b THEN 'a' ELSE 'long' END || '.'
          """,
          "numbers",
          """
          n + 1
          n * n
          -n
          n / 2
          n % 4
          MOD(n, -4)
          n + d
          d * d
          d - 0.005
          d / 3
          n / 2.0
          MOD(d, 2)
          x * d
          x / 3
          ABS(n)
          ABS(d)
          ABS(x)
          SIGN(n)
          SIGN(d)
          SIGN(x)
          FLOOR(d)
          FLOOR(x)
          FLOOR(n)
          CEIL(d)
          CEILING(x)
          ROUND(d)
          ROUND(d, 1)
          ROUND(d, -1)
          ROUND(x)
          ROUND(n, -1)
          TRUNCATE(d, 1) <=> trunc(d * 10) * 0.1
          POWER(x, 2)
          POWER(2, id)
          SQRT(ABS(x))
          CBRT(x)
          EXP(id)
          LN(ABS(x) + 1)
          LOG10(id)
          SIN(id) + COS(id) * TAN(id)
          ASIN(1E0 / id) - ACOS(1E0 / id) * ATAN(x)
          ATAN2(x, id)
          DEGREES(x) + RADIANS(id) + PI()
          GREATEST(n, 1)
          LEAST(d, 1, n)
          n = d * 2.8
          x BETWEEN -1 AND d
          """,
          "dates",
          """
          EXTRACT(YEAR FROM dt)
          EXTRACT(QUARTER FROM dt)
          EXTRACT(MONTH FROM ts)
          EXTRACT(WEEK FROM dt)
          EXTRACT(ISOYEAR FROM dt)
          EXTRACT(DAY FROM ts)
          EXTRACT(DOW FROM dt)
          EXTRACT(ISODOW FROM ts)
          EXTRACT(DOY FROM dt)
          EXTRACT(HOUR FROM ts)
          EXTRACT(MINUTE FROM ts)
          FLOOR(EXTRACT(SECOND FROM ts))
          EXTRACT(EPOCH FROM dt)
          YEAR(ts) * 10000 + MONTH(dt) * 100 + DAYOFMONTH(dt)
          HOUR(ts) * 100 + MINUTE(ts)
          dt + INTERVAL '1' MONTH <=> (dt + INTERVAL '1' MONTH)::DATE
          dt - INTERVAL '1' YEAR <=> (dt - INTERVAL '1' YEAR)::DATE
          dt + INTERVAL '366' DAY <=> dt + 366
          ts + INTERVAL '1' MONTH
          ts - INTERVAL '90' MINUTE
          ts + INTERVAL '1 02:03:04' DAY TO SECOND <=> ts + INTERVAL '1 day 02:03:04'
          ts + id * INTERVAL '1' HOUR
          TIMESTAMPADD(DAY, id, ts) <=> ts + id * INTERVAL '1' DAY
          TIMESTAMPDIFF(HOUR, ts, TIMESTAMP '2000-01-01 00:00:00') <=> date_sub('hour', ts, TIMESTAMP '2000-01-01')
          TIMESTAMPDIFF(MONTH, dt, DATE '2000-01-15') <=> date_sub('month', dt, DATE '2000-01-15')
          FLOOR(ts TO HOUR) <=> date_trunc('hour', ts)
          FLOOR(ts TO MONTH) <=> date_trunc('month', ts)::TIMESTAMP
          CEIL(ts TO DAY) <=> date_trunc('day', ts - INTERVAL 1 MICROSECOND)::TIMESTAMP + INTERVAL 1 DAY
          DATE_TRUNC('week', ts) <=> date_trunc('week', ts)::TIMESTAMP
          LAST_DAY(dt)
          DATE_FORMAT(ts, 'yyyy-MM-dd HH:mm') <=> strftime(ts, '%Y-%m-%d %H:%M')
          ts > dt
          ts = TIMESTAMP '2024-02-29 13:45:59.123456'
          dt >= '1970-01-01'
          """,
          "casts and logic",
          """
          CAST(n AS VARCHAR)
          CAST(n AS DOUBLE)
          CAST(n AS DECIMAL(15, 2))
          CAST(d AS BIGINT)
          CAST(x AS BIGINT)
          CAST(d AS DECIMAL(12, 1))
          CAST(d AS DOUBLE)
          CAST(d AS VARCHAR)
          CAST(x AS DECIMAL(15, 3))
          CAST(b AS VARCHAR)
          CAST(dt AS VARCHAR)
          CAST(ts AS VARCHAR)
          CAST(ts AS DATE)
          CAST(ts AS TIME)
          CAST(dt AS TIMESTAMP)
          CAST(' ' || CAST(n AS VARCHAR) || ' ' AS BIGINT)
          CAST(CAST(d AS VARCHAR) AS DOUBLE)
          CAST(CAST(ts AS VARCHAR) AS TIMESTAMP)
          CAST(CAST(dt AS VARCHAR) AS DATE)
          CAST(CAST(b AS VARCHAR) AS BOOLEAN)
          CAST(s AS VARCHAR(2)) <=> left(s, 2)
          b AND n > 0
          b OR id = 6
          NOT b AND id < 6
          b IS TRUE
          b IS NOT FALSE
          b IS UNKNOWN
          n IN (7, 0, NULL)
          n NOT IN (7, NULL)
          n IS DISTINCT FROM 7
          n BETWEEN SYMMETRIC 10 AND 0 <=> n BETWEEN 0 AND 10
          (n, s) = (0, '') <=> n = 0 AND s = ''
          COALESCE(n, d, 0)
          NULLIF(n, 7)
          CASE n WHEN 7 THEN d WHEN 0 THEN 1 END
          """);

  static Stream<String> kinds() {
    return EXPRESSIONS.keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void equalDuckDbs(String kind) throws SQLException {
    List<String[]> lines =
        requireNonNull(EXPRESSIONS.get(kind)).lines().map(line -> line.split(" <=> ", -1)).toList();
    Map<String, List<@Nullable Object>> expected = new LinkedHashMap<>();
    try (DuckDb reference = new DuckDb()) {
      reference.load(VALUES);
      List<Row> rows =
          reference.answer(
              ExpressionTable.select(lines.stream().map(line -> line[line.length - 1]).toList()));
      for (int i = 0; i < lines.size(); i++) {
        expected.put(lines.get(i)[0], ExpressionTable.column(rows, i));
      }
    }

    assertThat(ExpressionTable.faultsOf(VALUES, expected)).isEmpty();
  }

  private static Row row(int id, long n, String d, double x, String s, boolean b, String time) {
    Instant ts = Instant.parse(time);
    return Rows.of(id, n, new BigDecimal(d), x, s, b, LocalDate.ofInstant(ts, ZoneOffset.UTC), ts);
  }
}
