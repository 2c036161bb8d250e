package dev.apus.soak;

import dev.apus.soak.cluster.ClusterCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The soak test's command line, which {@code samples/soak/run} starts. */
@Command(
    name = "samples/soak/run",
    description = "Runs a job under kills, rescales and full disks, and checks it.",
    subcommands = ClusterCommand.class,
    sortOptions = false)
final class Main implements Callable<Integer> {
  @Option(names = "--minutes", description = "How long to run (20).")
  private double minutes = 20;

  @Option(names = "--seed", description = "Chooses the input and the faults (at random).")
  private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(names = "--rate", description = "Records a second from each of two sources (2500).")
  private int rate = 2_500;

  @Option(
      names = "--phases",
      split = ",",
      paramLabel = "PHASE",
      description = "Only these, of ${COMPLETION-CANDIDATES}.")
  private List<Phase> phases = new ArrayList<>();

  @Option(names = "--plant", description = "A bug for the job: ${COMPLETION-CANDIDATES}.")
  private Defect defect = Defect.NONE;

  @Option(
      names = "--disks",
      paramLabel = "DIR",
      description = "Has the small file systems DIR/state and DIR/output, instead of tmpfs.")
  private Path disks = Path.of("");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean wantsHelp;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try {
      if (!(minutes > 0) || rate <= 0) {
        throw new IllegalArgumentException("--minutes and --rate must be above 0.");
      }
      return soak(new SmallDisk(disks.resolve("state")), new SmallDisk(disks.resolve("output")))
          .exitCode;
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      return CommandLine.ExitCode.USAGE;
    }
  }

  private RunSummary.Result soak(SmallDisk stateDisk, SmallDisk outputDisk)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("apus-soak-");
    System.out.println("Seed " + seed + ". Logs and evidence go to " + folder);
    RunSummary summary = new RunSummary();
    try (Report report = new Report(folder)) {
      Pace pace = new Pace(System.currentTimeMillis(), rate);
      SoakHarness rig =
          new SoakHarness(
              new ShopInput(seed), pace, defect, stateDisk, outputDisk, report, summary);
      try {
        new FaultPlan(rig, summary, seed)
            .run(
                phases.isEmpty() ? Phase.FULL_RUN : phases,
                Duration.ofMillis((long) (minutes * 60_000)));
      } catch (SoakFailure e) {
        summary.fail(e);
        rig.keepEvidence();
      } finally {
        rig.close();
      }
      System.out.printf("%5d s  ended%n%n%s%n", pace.elapsedMillis() / 1_000, summary.toText());
    }
    return summary.result();
  }
}
