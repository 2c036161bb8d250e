package dev.apus.benchmarks.apus;

import dev.apus.Job;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.KeyedWorkload;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;

/** The keyed job on nodes that are JVMs of their own, with the flags of this one, on PostgreSQL. */
public final class ApusCluster implements AutoCloseable {

  /** After a fault, a sink is back once it has published this many epochs. */
  private static final int EPOCHS_OF_RECOVERY = 20;

  private final NodeProcesses nodes = new NodeProcesses(this::hear);
  private final Silences silences = new Silences();
  private final KeyedWorkload workload;
  private final int mostPerRead;
  // Guarded by the nodes.
  private final long[] epochs = new long[Generator.PARTITIONS];

  private int started;
  private int stopped;
  private int finished;

  public ApusCluster(int keys, int mostPerRead) {
    this.mostPerRead = mostPerRead;
    workload = new KeyedWorkload(keys);
  }

  /** Returns once all run the job. */
  public void start(int count) throws IOException, InterruptedException {
    while (nodes.size() < count) {
      nodes.launch(ClusterNode.class, workload.input().keys(), mostPerRead);
      nodes.await("start", () -> started == nodes.size() && workload.published() > 0);
    }
  }

  public long published() {
    return workload.published();
  }

  /**
   * Ends the oldest node, which has the coordinator and a subtask of each step, and returns the
   * longest that any subtask of the sink then published nothing.
   */
  public Duration silenceAfterEndingOldest(boolean gracefully) throws InterruptedException {
    silences.takeLongest();
    nodes.endOldest(gracefully);
    nodes.await("recover", silences.afterEpochs(EPOCHS_OF_RECOVERY));
    return silences.takeLongest();
  }

  /** Ends the input, waits for the job on every node, and checks all that it published. */
  public void finishAndVerify() throws IOException, InterruptedException {
    workload.input().stop();
    nodes.tellAll(ClusterNode.STOP);
    nodes.await("finish", () -> stopped == nodes.size() && finished == nodes.size());
    workload.verify();
  }

  @Override
  public void close() {
    nodes.close();
  }

  private void hear(String line) {
    if (line.startsWith(ClusterNode.EPOCH)) {
      take(
          Epoch.CODEC.fromBytes(
              Base64.getDecoder().decode(line.substring(ClusterNode.EPOCH.length()))));
    } else if (line.startsWith(ClusterNode.EXTENTS)) {
      String[] extents = line.substring(ClusterNode.EXTENTS.length()).split(" ", -1);
      for (int partition = 0; partition < extents.length; partition++) {
        workload.input().cover(partition, Long.parseLong(extents[partition]));
      }
      stopped++;
    }
    started += line.equals(ClusterNode.STARTED) ? 1 : 0;
    finished += line.equals(Job.Outcome.FINISHED.name()) ? 1 : 0;
  }

  /** A sink that has moved publishes its last epoch again. */
  private void take(Epoch epoch) {
    int subtask = epoch.subtask();
    if (epoch.number() > epochs[subtask]) {
      silences.published(subtask);
      epochs[subtask] = epoch.number();
      workload.publish(epoch.digest());
    }
  }
}
