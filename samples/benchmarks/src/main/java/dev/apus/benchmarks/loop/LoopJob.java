package dev.apus.benchmarks.loop;

import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.OutputTally;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The running count, sum and minimum of each key on one thread, in an array that the keys index.
 * Nothing is shuffled or stored, so this shows what the generator and the digest leave to gain.
 */
public final class LoopJob {
  private static final int RECORDS_PER_TURN = 4096;
  private static final int COUNT = 0;
  private static final int SUM = 1;
  private static final int MIN = 2;
  private static final int FIELDS = 3;

  private final double[] stats;
  private final OutputTally tally;

  private LoopJob(KeyedWorkload workload) {
    stats = new double[FIELDS * workload.input().keys()];
    Arrays.setAll(stats, i -> i % FIELDS == MIN ? Double.POSITIVE_INFINITY : 0);
    tally = workload.newTally();
  }

  /** Runs until the input ends. */
  public static void run(KeyedWorkload workload) {
    LoopJob job = new LoopJob(workload);
    Generator.Cursor[] partitions =
        IntStream.range(0, Generator.PARTITIONS)
            .mapToObj(partition -> workload.input().open(partition, 0))
            .toArray(Generator.Cursor[]::new);
    for (boolean more = true; more; ) {
      for (Generator.Cursor records : partitions) {
        job.takeTurn(records);
      }
      more = job.tally.outputs() > 0;
      workload.publish(job.tally.take());
    }
  }

  private void takeTurn(Generator.Cursor records) {
    for (int i = 0; i < RECORDS_PER_TURN && records.advance(); i++) {
      int at = FIELDS * (int) records.key();
      stats[at + COUNT]++;
      stats[at + SUM] += records.value();
      stats[at + MIN] = Math.min(stats[at + MIN], records.value());
      tally.add(records.key(), (long) stats[at + COUNT], stats[at + SUM], stats[at + MIN]);
    }
  }
}
