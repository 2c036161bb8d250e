package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.cases.Case;
import java.util.List;
import java.util.stream.Stream;

/** The catalogue of the cases in SQL. */
public final class SqlCases {
  private static final long MILLION = 1_000_000;

  private SqlCases() {}

  public static List<Case> all() {
    return Stream.<Case>concat(
            Stream.of(SqlQuery.values())
                .map(query -> new SqlCase(query, Math.round(millionsOf(query) * MILLION))),
            Stream.of(new CsvGroupBy("sql-csv-group-by", 50 * MILLION)))
        .toList();
  }

  /** As many events as keep Flink busy for five to ten seconds on two cores. */
  private static double millionsOf(SqlQuery query) {
    return switch (query) {
      case Q2 -> 160;
      case Q0, Q1, Q13 -> 80;
      case Q3, Q14 -> 60;
      case Q8 -> 50;
      case Q10 -> 30;
      case Q12, Q15 -> 20;
      case Q17, Q22 -> 16;
      case Q5, Q11 -> 10;
      case Q21 -> 8;
      case Q7, Q18 -> 6;
      case Q4 -> 5;
      case Q16, Q19, Q20 -> 4;
      case Q9 -> 2.5;
    };
  }
}
