package dev.apus.soak.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Network;
import dev.apus.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.slf4j.LoggerFactory;

/**
 * The JVM of one node: a service on the public API alone. It takes a numbered call a line from
 * {@link NodeProcess}, and gives a line for each answer and for each change of its own.
 */
final class BankNode {
  /** Twice the default, for a busy machine. */
  private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(2);

  enum Call {
    SEND,
    QUERY,
    RESCALE,
    UPGRADE,
    STATUS
  }

  enum News {
    READY,
    /** With the call's number, and its result. */
    DONE,
    /** With the call's number, and the reason. */
    FAILED,
    /** With the reason why the node has given up. */
    STOPPED
  }

  /** All that a node is told on its command line. */
  record Setup(
      int build,
      String journal,
      String address,
      String bound,
      List<String> seeds,
      Duration failureTimeout) {
    List<String> toArguments() {
      return List.of(
          String.valueOf(build),
          journal,
          address,
          bound,
          String.join(",", seeds),
          failureTimeout.toString());
    }

    static Setup parse(String[] words) {
      return new Setup(
          Integer.parseInt(words[0]),
          words[1],
          words[2],
          words[3],
          List.of(words[4].split(",", -1)),
          Duration.parse(words[5]));
    }
  }

  private final Job job;
  private final Teller teller;

  private BankNode(Job job, Teller teller) {
    this.job = job;
    this.teller = teller;
  }

  public static void main(String[] arguments) {
    int status = 1;
    try {
      start(Setup.parse(arguments)).serve();
      status = 0;
    } catch (IOException | RuntimeException | Error e) {
      LoggerFactory.getLogger(BankNode.class).error("The node has failed", e);
      say(News.STOPPED, reasonOf(e));
    } finally {
      // The engine's threads must not keep it alive once the soak test has gone.
      Runtime.getRuntime().halt(status);
    }
  }

  private static BankNode start(Setup setup) {
    Engine engine =
        Engine.clustered(
            Database.at(setup.journal),
            Network.at(setup.address)
                .boundTo(setup.bound)
                .withSeeds(setup.seeds)
                .withFailureTimeout(setup.failureTimeout)
                .withJoinTimeout(JOIN_TIMEOUT),
            Settings.defaults().withBuild(String.valueOf(setup.build)));
    Runtime.getRuntime().addShutdownHook(new Thread(engine::close));
    BankBuild build = new BankBuild(setup.build);
    Job job;
    try {
      job = engine.start(build.pipeline());
    } catch (ApusException e) {
      engine.close();
      throw e;
    }
    job.completion()
        .whenComplete(
            (outcome, failure) -> {
              if (outcome != Job.Outcome.HANDED_OVER) {
                say(News.STOPPED, failure == null ? "The job is " + outcome : reasonOf(failure));
              }
              if (failure != null) {
                System.exit(1);
              }
            });
    return new BankNode(job, build.tellerOf(job));
  }

  private void serve() throws IOException {
    say(News.READY, "");
    BufferedReader calls = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = calls.readLine(); line != null; line = calls.readLine()) {
      String[] words = line.split(" ", 3);
      // A call that throws is answered like one that fails later.
      CompletableFuture.completedStage(words[2])
          .thenCompose(argument -> perform(Call.valueOf(words[1]), argument))
          .whenComplete(
              (result, failure) -> {
                if (failure == null) {
                  say(News.DONE, words[0] + " " + result);
                } else {
                  say(News.FAILED, words[0] + " " + reasonOf(failure));
                }
              });
    }
  }

  private CompletionStage<String> perform(Call call, String argument) {
    return switch (call) {
      case SEND -> teller.send(Deposit.parse(argument)).thenApply(done -> "");
      case QUERY -> teller.query(Book.parse(argument)).thenApply(Balance::toText);
      case RESCALE -> job.rescale(Integer.parseInt(argument)).thenApply(done -> "");
      case UPGRADE -> job.upgrade().thenApply(done -> "");
      case STATUS -> CompletableFuture.completedStage(NodeView.of(job.status()).toText());
    };
  }

  private static String reasonOf(Throwable failure) {
    return String.valueOf(failure instanceof CompletionException ? failure.getCause() : failure);
  }

  private static void say(News news, String detail) {
    System.out.println(news + " " + detail.replace('\n', ' '));
  }
}
