package dev.apus.benchmarks.nexmark;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.nexmark.workload.Query;
import java.util.List;
import java.util.stream.Stream;

/** The catalogue of Nexmark cases. */
public final class Nexmark {
  private static final long MILLION = 1_000_000;

  private Nexmark() {}

  public static List<Case> cases() {
    return Stream.of(Query.values())
        .<Case>map(query -> new NexmarkCase(query, eventsOf(query)))
        .toList();
  }

  /** {@code -Dnexmark.scale=N} multiplies the events, for longer runs. */
  public static long scaled(long events) {
    return Math.round(events * Double.parseDouble(System.getProperty("nexmark.scale", "1")));
  }

  /** The more a query does for each event, the fewer it gets, so that all runs are short. */
  private static long eventsOf(Query query) {
    return switch (query) {
      case Q0, Q1, Q2, Q7 -> 60 * MILLION;
      case Q3, Q8 -> 40 * MILLION;
      case Q4 -> 16 * MILLION;
      case Q5, Q11 -> 12 * MILLION;
    };
  }
}
