package dev.apus.soak.cluster;

import dev.apus.soak.Report;
import dev.apus.soak.SoakFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of the cluster's soak test. */
@Command(
    name = "cluster",
    description = "Runs five nodes under faults and traffic, and checks every answer.",
    sortOptions = false)
public final class ClusterCommand implements Callable<Integer> {
  private static final int TOO_SHORT = 3;

  @Option(names = "--faults", description = "How many faults, at least (200).")
  private int faults = 200;

  @Option(names = "--minutes", description = "Draws no more faults after so long (no limit).")
  private long minutes = Integer.MAX_VALUE;

  @Option(names = "--seed", description = "Chooses the input and the faults (at random).")
  private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(
      names = "--kinds",
      split = ",",
      paramLabel = "KIND",
      description = "Draws only these, of ${COMPLETION-CANDIDATES}.")
  private List<Fault> kinds = new ArrayList<>();

  @Option(
      names = "--failure-timeout",
      paramLabel = "SECONDS",
      description = "The nodes' failure time-out (4).")
  private int timeoutSeconds = 4;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean wantsHelp;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (faults <= 0 || minutes <= 0 || timeoutSeconds <= 0) {
      System.err.println("--faults, --minutes and --failure-timeout must be above 0.");
      return CommandLine.ExitCode.USAGE;
    }
    Path folder = Files.createTempDirectory("apus-soak-");
    System.out.println("Seed " + seed + ". Logs and evidence go to " + folder);
    Duration timeout = Duration.ofSeconds(timeoutSeconds);
    try (Report report = new Report(folder);
        ClusterRig rig = new ClusterRig(Saboteur.NODES, timeout, seed, report)) {
      Saboteur saboteur = new Saboteur(rig, timeout, seed, report);
      long start = System.nanoTime();
      try {
        soak(rig, saboteur, start);
        if (saboteur.total() < faults) {
          System.out.println("\nTOO SHORT: all was exact, but time ran out before the last fault.");
          return TOO_SHORT;
        }
        System.out.println(
            "\nPASSED: every acknowledged send counts once, and no answer went back.");
        return CommandLine.ExitCode.OK;
      } catch (SoakFailure e) {
        report.log("FAILED: " + e.getMessage());
        System.out.println("\nFAILED: " + e.getMessage());
        for (NodeProcess node : rig.fleet.nodes()) {
          node.signal("CONT");
          node.dumpThreads();
        }
        return CommandLine.ExitCode.SOFTWARE;
      } finally {
        summarize(rig, saboteur, start);
      }
    }
  }

  private void soak(ClusterRig rig, Saboteur saboteur, long start)
      throws IOException, InterruptedException {
    rig.begin();
    Deque<Fault> deck = new ArrayDeque<>();
    while (saboteur.total() < faults && secondsSince(start) < 60 * minutes) {
      if (deck.isEmpty()) {
        deck.addAll(saboteur.shuffledDeck(kinds.isEmpty() ? List.of(Fault.values()) : kinds));
      }
      System.out.printf(
          "%5d s  fault %d: %s%n", secondsSince(start), saboteur.total() + 1, deck.element());
      saboteur.strike(deck.remove());
    }
    rig.finish();
  }

  private static void summarize(ClusterRig rig, Saboteur saboteur, long start) {
    Traffic.Figures traffic = rig.traffic.figures();
    System.out.printf(
        "%d faults in %d s, %d of them within another: %s%n",
        saboteur.total(), secondsSince(start), saboteur.overlaps(), saboteur.counts());
    System.out.printf(
        "%d sends acknowledged, %d repeats sent, %d answers checked, %d calls lost with their node%n",
        traffic.acknowledged(), traffic.repeats(), traffic.answers(), traffic.lostCalls());
    System.out.printf(
        "%d JVMs of %d builds: %d downed as victims and %d as bystanders,"
            + " %d gave up starting, %d called back to drain%n",
        rig.fleet.lives(),
        rig.build(),
        rig.victimsDowned(),
        rig.bystandersDowned(),
        rig.failedStarts(),
        saboteur.callBacks());
  }

  private static long secondsSince(long start) {
    return Duration.ofNanos(System.nanoTime() - start).toSeconds();
  }
}
