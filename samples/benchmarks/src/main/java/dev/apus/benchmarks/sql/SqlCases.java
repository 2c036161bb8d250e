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

  /** As many events as keep Flink busy for a few seconds on two cores. */
  private static double millionsOf(SqlQuery query) {
    return switch (query) {
      case Q2 -> 100;
      case Q0, Q13, Q14 -> 50;
      case Q1 -> 40;
      case Q3, Q8 -> 30;
      case Q10 -> 14;
      case Q12, Q15, Q17, Q22 -> 8;
      case Q5, Q11, Q18 -> 4;
      case Q7, Q20, Q21 -> 3;
      case Q4, Q16, Q19 -> 2;
      case Q9 -> 1.5;
    };
  }
}
