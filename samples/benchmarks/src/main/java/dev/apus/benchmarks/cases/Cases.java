package dev.apus.benchmarks.cases;

import dev.apus.Settings;
import dev.apus.benchmarks.nexmark.Nexmark;
import dev.apus.benchmarks.sql.SqlCases;
import dev.apus.benchmarks.startup.Startup;
import dev.apus.benchmarks.tables.Tables;
import dev.apus.benchmarks.workload.Spread;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The catalogue of cases. */
public final class Cases {
  private Cases() {}

  public static List<Case> all() {
    return Stream.of(general(), Nexmark.cases(), SqlCases.all(), Tables.cases(), Startup.cases())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Case> general() {
    return List.of(
        new KeyedThroughput("keyed-1k", 1_000, KeyedJob.PLAIN),
        new KeyedThroughput("keyed-100k", 100_000, KeyedJob.PLAIN),
        new KeyedThroughput("keyed-1m", 1_000_000, KeyedJob.PLAIN),
        new KeyedThroughput("keyed-100k-short", 100_000, KeyedJob.FOLD),
        new KeyedThroughput("keyed-100k-transform", 100_000, KeyedJob.TRANSFORM),
        new KeyedThroughput(
            "keyed-100k-live-all", 100_000, KeyedJob.withLiveKeys(Settings.UNLIMITED)),
        new KeyedThroughput("keyed-100k-live-0", 100_000, KeyedJob.withLiveKeys(0)),
        new KeyedThroughput("keyed-100k-metrics", 100_000, KeyedJob.WITH_METRICS),
        new KeyedThroughput("keyed-skewed", 100_000, Spread.SKEWED, KeyedJob.PLAIN),
        new KeyedThroughput("keyed-strings", 100_000, KeyedJob.STRING_KEYS),
        new KeyedCost("keyed-100k-g1", 100_000, KeyedCost.Figure.RATE_ON_G1),
        new KeyedCost("keyed-100k-allocated", 100_000, KeyedCost.Figure.ALLOCATED),
        new KeyedCost("keyed-100k-resident", 100_000, KeyedCost.Figure.PEAK_RESIDENT),
        new Stateless("stateless"),
        new WindowThroughput("window-100k", 100_000, 1, false, Contender.ENGINES),
        new WindowThroughput("window-1k", 1_000, 1, false, Set.of(Contender.APUS)),
        new WindowThroughput("sliding-1k", 1_000, 100, false, Set.of(Contender.APUS)),
        new WindowThroughput("window-10", 10, 1, false, Set.of(Contender.APUS)),
        new WindowThroughput("combining-10", 10, 1, true, Set.of(Contender.APUS)),
        new Delay("latency-p99", Delay.Figure.P99_AT_LIGHT_RATE),
        new Delay("latency-half", Delay.Figure.P99_AT_HALF_THE_TOP_RATE),
        new Delay("task-recovery", Delay.Figure.FIRST_RECOVERY),
        new Delay("task-recovery-repeated", Delay.Figure.REPEATED_RECOVERY),
        new ManyTimers("timers-10m", 10_000_000),
        new ManyFiles("files-1k", 1_000),
        new InboxRate("inbox"),
        new InboxLatency("inbox-p99"),
        new SlowSink("slow-sink", 100_000),
        new ThreeSteps("swift-steps", true, ThreeSteps.Figure.RATE),
        new ThreeSteps("transform-steps", false, ThreeSteps.Figure.RATE),
        new ThreeSteps("swift-bytes", true, ThreeSteps.Figure.BYTES),
        new ThreeSteps("transform-bytes", false, ThreeSteps.Figure.BYTES),
        new ThreeSteps("transform-writes", false, ThreeSteps.Figure.WRITES),
        new OnCluster("cluster-1", 1, OnCluster.Figure.RATE),
        new OnCluster("cluster-2", 2, OnCluster.Figure.RATE),
        new OnCluster("cluster-batches", 2, OnCluster.Figure.BATCHES),
        new Commits("cluster-commits", 32),
        new OnCluster("node-killed", 3, OnCluster.Figure.SILENCE_AFTER_KILL),
        new OnCluster("node-leaves", 3, OnCluster.Figure.SILENCE_AFTER_LEAVE),
        new UpgradePause("upgrade-pause", 1_000_000),
        new BackupLatency("backup-p99"),
        new CsvRead("csv-read"),
        new KafkaCount("kafka-count"),
        new BigState("big-state"),
        new Append("append-10", 8, 10),
        new Append("append-10-stored", 800_000, 10),
        new Append("append-1m", 8, 1_000_000),
        new FolderSize("folder-10m", 10_000_000),
        new Restart("restart-10k", Restart.History.TEN_THOUSAND),
        new Restart("restart-10m", Restart.History.TEN_MILLION),
        new QueryLatency("query-p50", 10_000),
        new ManyKeys("keys-1m", 1_000_000, ManyKeys.Cost.TIME),
        new ManyKeys("keys-10m", 10_000_000, ManyKeys.Cost.TIME),
        new ManyKeys("keys-1m-heap", 1_000_000, ManyKeys.Cost.HEAP),
        new ManyKeys("keys-10m-heap", 10_000_000, ManyKeys.Cost.HEAP));
  }
}
