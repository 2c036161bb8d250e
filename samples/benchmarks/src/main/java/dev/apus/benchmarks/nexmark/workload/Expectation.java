package dev.apus.benchmarks.nexmark.workload;

import java.util.function.Consumer;

/** What a query must give, worked out with no engine. */
public interface Expectation {
  /** Gives the result's rows, in any order. */
  void rows(Events events, Consumer<Row> out);
}
