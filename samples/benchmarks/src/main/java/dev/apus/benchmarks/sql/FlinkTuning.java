package dev.apus.benchmarks.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For each query, the fastest of the settings that SQL.md lists. */
final class FlinkTuning {
  private static final Map<String, String> COMMON =
      Map.of(
          "execution.checkpointing.interval", "10 s",
          // The digest adds changes up in any order, which spares Flink a step with state.
          "table.exec.sink.upsert-materialize", "NONE");

  private static final Map<String, String> SMALL_BATCHES = miniBatches(50_000, "2 s");
  private static final Map<String, String> LARGE_BATCHES = miniBatches(1_000_000, "5 s");
  private static final Map<String, String> ONE_PHASE =
      Map.of("table.optimizer.agg-phase-strategy", "ONE_PHASE");
  private static final Map<String, String> LARGE_CACHE =
      Map.of("table.exec.rank.topn-cache-size", "1000000");
  private static final Map<String, String> COMPACTED =
      Map.of("table.exec.deduplicate.mini-batch.compact-changes-enabled", "true");

  /** The published form, which is faster on Flink than its table function. */
  private static final String SESSIONS =
      """
      SELECT bidder, COUNT(*) AS bids, SESSION_START(created, INTERVAL '10' SECOND) AS opens,
        SESSION_END(created, INTERVAL '10' SECOND) AS closes
      FROM bid
      GROUP BY bidder, SESSION(created, INTERVAL '10' SECOND)
      """;

  private FlinkTuning() {}

  static Map<String, String> optionsOf(SqlQuery query) {
    List<Map<String, String>> choices =
        switch (query) {
          case Q3, Q17 -> List.of(SMALL_BATCHES);
          case Q4, Q15 -> List.of(LARGE_BATCHES);
          // Without mini-batches, Flink 2.3 never takes back a winner that has been outbid.
          case Q9 -> List.of(LARGE_BATCHES, LARGE_CACHE);
          case Q16 -> List.of(SMALL_BATCHES, ONE_PHASE);
          case Q18 -> List.of(SMALL_BATCHES, COMPACTED);
          default -> List.of();
        };
    Map<String, String> options = new HashMap<>(COMMON);
    choices.forEach(options::putAll);
    return options;
  }

  static String textOf(SqlQuery query) {
    return query == SqlQuery.Q11 ? SESSIONS : query.text;
  }

  private static Map<String, String> miniBatches(int rows, String latency) {
    return Map.of(
        "table.exec.mini-batch.enabled",
        "true",
        "table.exec.mini-batch.size",
        Integer.toString(rows),
        "table.exec.mini-batch.allow-latency",
        latency);
  }
}
