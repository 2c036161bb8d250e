package dev.apus.benchmarks.apus;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Three {@link UpgradedNode}s, which are replaced one at a time as those of a StatefulSet are. */
public final class RollingUpgrade implements AutoCloseable {
  private static final int NODES = 3;
  private static final int EPOCHS_OF_RECOVERY = 100;

  /** The {@code minReadySeconds} of the manifest in docs/production.md. */
  private static final Duration MIN_READY = Duration.ofSeconds(10);

  private final NodeProcesses nodes = new NodeProcesses(this::hear);
  private final Silences silences = new Silences();
  private final int keys;
  private int launched;

  // Guarded by the nodes.
  private int started;
  private int stopped;
  private long sent;
  private long counted;

  public RollingUpgrade(int keys) {
    this.keys = keys;
  }

  public void startFirstBuild() throws IOException, InterruptedException {
    while (nodes.size() < NODES) {
      add("1");
    }
  }

  /** Returns the longest that a subtask of the sink published nothing meanwhile. */
  public Duration upgrade() throws IOException, InterruptedException {
    List<Duration> pauses = new ArrayList<>();
    silences.takeLongest();
    for (int i = 0; i < NODES; i++) {
      nodes.endOldest(/* gracefully= */ true);
      add("2");
      Thread.sleep(MIN_READY.toMillis());
      pauses.add(silences.takeLongest());
    }
    System.err.println(
        "The longest pause for each node, in ms: "
            + pauses.stream().map(Duration::toMillis).toList());
    return Collections.max(pauses);
  }

  /** Checks that no send failed, and that the state has each of them once. */
  public void finishAndVerify() throws IOException, InterruptedException {
    nodes.tellAll("stop");
    nodes.await("have all its sends acknowledged", () -> stopped == launched);
    nodes.tell(0, UpgradedNode.COUNT);
    nodes.await("count", () -> counted > 0);
    if (counted != keys + sent) {
      throw new IllegalStateException(
          "Of %d sends, %d were counted.".formatted(sent, counted - keys));
    }
  }

  @Override
  public void close() {
    nodes.close();
  }

  private void add(String build) throws IOException, InterruptedException {
    nodes.launch(UpgradedNode.class, build, keys);
    launched++;
    nodes.await("start", () -> started == launched);
    nodes.await("publish", silences.afterEpochs(EPOCHS_OF_RECOVERY));
  }

  private void hear(String line) {
    String figure = line.substring(line.indexOf(' ') + 1);
    if (line.startsWith(UpgradedNode.PUBLISHED)) {
      silences.published(Integer.parseInt(figure));
    } else if (line.startsWith(UpgradedNode.SENT)) {
      sent += Long.parseLong(figure);
      stopped++;
    } else if (line.startsWith(UpgradedNode.COUNTED)) {
      counted = Long.parseLong(figure);
    } else if (line.equals(UpgradedNode.STARTED)) {
      started++;
    }
  }
}
