package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.cases.Case;
import java.util.List;
import java.util.stream.Stream;

/** The catalogue of the cases on tables. */
public final class Tables {
  private Tables() {}

  public static List<Case> cases() {
    return Stream.<Case>concat(
            Stream.of(TableQuery.values()).map(TableCase::new),
            Stream.of(new ViewLatency("table-view-p99"), new LargeGroup("table-large-group")))
        .toList();
  }
}
