package dev.apus.service;

import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyedStateView;
import dev.apus.Settings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Takes readings by POST, and answers for each sensor from keyed state. */
@Command(name = "apus run embedded-service", description = "Serve readings over HTTP, on loopback.")
public final class EmbeddedService implements Callable<Integer> {
  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "The journal. Default: ${DEFAULT-VALUE}.")
  private Path state = Path.of("apus-state");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "0 takes any that is free. Default: ${DEFAULT-VALUE}.")
  private int port = 8080;

  @Option(
      names = "--corrected",
      description = "Also replay the history into the corrected pipeline, and follow it.")
  private boolean correct;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable") // Picocli reads it.
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new EmbeddedService()).execute(arguments));
  }

  /** A signal shuts the actor system down, which drains the engine's jobs. */
  @Override
  public Integer call() {
    // Pekko's threads would race to set logging up, and SLF4J would then complain.
    LoggerFactory.getILoggerFactory();
    ActorSystem<Void> system =
        ActorSystem.create(
            Behaviors.empty(), "service-" + UUID.randomUUID(), ConfigFactory.load("service"));
    Cluster.get(system).manager().tell(Join.create(Cluster.get(system).selfMember().address()));
    try (Engine engine = Engine.in(system, state, Settings.defaults())) {
      Sensors original = Sensors.original();
      Job job = engine.start(original.pipeline());
      CompletionStage<Job.Outcome> firstEnd = job.completion();
      Optional<KeyedStateView<String, Sensors.Total>> correctedTotals = Optional.empty();
      if (correct) {
        Sensors corrected =
            Sensors.corrected(
                engine
                    .journal()
                    .replay(Sensors.JOB, Sensors.INBOX, Sensors.Reading.class)
                    .following());
        Job replay = engine.start(corrected.pipeline());
        correctedTotals = Optional.of(corrected.totals().in(replay));
        firstEnd = firstEnd.applyToEither(replay.completion(), outcome -> outcome);
      }
      ServiceRoutes routes =
          new ServiceRoutes(
              original.readings().in(job), original.totals().in(job), correctedTotals);
      ServerBinding binding =
          Engine.await(Http.get(system).newServerAt("127.0.0.1", port).bind(routes.all()));
      System.out.println("http://127.0.0.1:" + binding.localAddress().getPort());
      Engine.await(firstEnd);
      return 0;
    } catch (ApusException e) {
      System.err.println(e.getMessage());
      return 1;
    }
  }
}
