package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.console.ControlProtocol.Greeting;
import dev.apus.console.ControlProtocol.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** This user's processes on this machine that run one job. There may be none. */
final class LocalNodes implements AutoCloseable {
  private final List<ControlConnection> nodes = new ArrayList<>();
  private final Invocation invocation;

  private LocalNodes(Invocation invocation) {
    this.invocation = invocation;
  }

  static LocalNodes of(String journal, Optional<String> job, Invocation invocation) {
    ControlFolder folder = new ControlFolder(invocation);
    LocalNodes found = new LocalNodes(invocation);
    try {
      for (Path socket : folder.socketsOf(journal)) {
        found.connect(socket, job);
      }
      return found;
    } catch (IOException | UnsupportedOperationException e) {
      found.close();
      throw new ApusException(folder.explain(e), e);
    }
  }

  boolean isEmpty() {
    return nodes.isEmpty();
  }

  /** Asks a node of the build that runs the job, if one is here. */
  void ask(Request request) {
    checkIsOneJob();
    nodes.stream()
        .max(Comparator.comparing(node -> node.greeting().isHosting()))
        .orElseThrow()
        .ask(request, invocation)
        .deliverTo(invocation);
  }

  void askBuild(String build, Request request) {
    checkIsOneJob();
    nodes.stream()
        .filter(node -> node.greeting().build().equals(build))
        .min(Comparator.comparing(node -> node.greeting().isHosting()))
        .orElseThrow(
            () ->
                new ApusException(
                    "No node of build '%s' runs on this machine, only of %s. Start one, or give this command where one runs."
                        .formatted(build, all(Greeting::build))))
        .ask(request, invocation)
        .deliverTo(invocation);
  }

  @Override
  public void close() {
    nodes.forEach(ControlConnection::close);
  }

  private void connect(Path socket, Optional<String> job) throws IOException {
    try {
      ControlConnection.to(socket)
          .ifPresent(
              node -> {
                if (job.map(node.greeting().job()::equals).orElse(true)) {
                  nodes.add(node);
                } else {
                  node.close();
                }
              });
    } catch (TimeoutException e) {
      invocation
          .messages()
          .printf(
              "The process at %s has not answered for %d s, and is passed over.%n",
              socket, ControlConnection.GREETING_PATIENCE_SECONDS);
    }
  }

  private void checkIsOneJob() {
    if (all(Greeting::job).size() > 1) {
      throw new ApusException(
          "The jobs " + all(Greeting::job) + " are running. Choose one with --name.");
    }
  }

  private List<String> all(Function<Greeting, String> part) {
    return nodes.stream().map(ControlConnection::greeting).map(part).distinct().sorted().toList();
  }
}
