package dev.apus.benchmarks.apus;

import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** JVMs with the flags of this one, which form a cluster on one PostgreSQL server. */
final class NodeProcesses implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final LocalPostgres postgres = LocalPostgres.start();
  private final String journal = postgres.newDatabase();
  private final List<String> addresses = new ArrayList<>();
  private final List<Process> nodes = new ArrayList<>();
  private final Consumer<String> listener;

  /** The listener is given each line that a node prints, and never runs beside a condition. */
  NodeProcesses(Consumer<String> listener) {
    this.listener = listener;
  }

  /** The main class gets these arguments, and then the journal, its address and the seeds. */
  void launch(Class<?> main, Object... arguments) throws IOException {
    String address = "127.0.0.1:" + FreePorts.next();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    command.addAll(List.of(journal, address));
    command.addAll(addresses);
    addresses.add(address);
    Process node =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    nodes.add(node);
    new Thread(() -> node.inputReader(StandardCharsets.UTF_8).lines().forEach(this::hear)).start();
  }

  int size() {
    return nodes.size();
  }

  /** Sends the oldest node SIGTERM or SIGKILL, and waits for its end. */
  void endOldest(boolean gracefully) throws InterruptedException {
    Process oldest = nodes.get(0);
    if (gracefully) {
      oldest.toHandle().destroy();
    } else {
      oldest.toHandle().destroyForcibly();
    }
    await("lose its node", () -> !oldest.isAlive());
    nodes.remove(oldest);
  }

  void tell(int node, String line) throws IOException {
    nodes.get(node).outputWriter(StandardCharsets.UTF_8).append(line + "\n").flush();
  }

  void tellAll(String line) throws IOException {
    for (int node = 0; node < nodes.size(); node++) {
      tell(node, line);
    }
  }

  synchronized void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("The cluster did not " + what + " in time.");
      }
      wait(20);
    }
  }

  @Override
  public void close() {
    nodes.forEach(node -> node.toHandle().destroyForcibly());
    postgres.close();
  }

  private synchronized void hear(String line) {
    listener.accept(line);
  }
}
