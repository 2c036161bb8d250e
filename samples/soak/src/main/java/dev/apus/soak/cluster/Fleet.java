package dev.apus.soak.cluster;

import static java.util.Objects.requireNonNull;

import dev.apus.localpostgres.LocalPostgres;
import dev.apus.localpostgres.QuickJvm;
import dev.apus.localpostgres.Switchboard;
import dev.apus.soak.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's processes, its network and its database. */
final class Fleet implements AutoCloseable {
  /** Those of config/jvm.options that matter to a node. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "-Dsun.misc.unsafe.memory.access=allow",
          "-Xlog:disable",
          "-XX:+DisplayVMOutputToStderr",
          "-XX:MetaspaceSize=128m",
          "-XX:+ExitOnOutOfMemoryError");

  private static @Nullable QuickJvm jvm;

  final LocalPostgres postgres = LocalPostgres.start();
  final Switchboard network = new Switchboard();

  private final Duration failureTimeout;
  private final Report report;
  private final Path scratch;
  private final List<Integer> entrances = new ArrayList<>();
  private final Map<Integer, String> journals = new HashMap<>();
  private final List<NodeProcess> nodes = new ArrayList<>();
  private int lives;

  Fleet(int addresses, Duration failureTimeout, Report report) throws IOException {
    this.failureTimeout = failureTimeout;
    this.report = report;
    scratch = report.emptyScratch();
    String journal = postgres.newDatabase();
    while (entrances.size() < addresses) {
      int entrance = network.addNode();
      int line = network.addDatabaseLine(entrance, postgres.port());
      entrances.add(entrance);
      journals.put(entrance, journal.replace(":" + postgres.port() + "/", ":" + line + "/"));
    }
  }

  /** Those that have not been {@linkplain #takeGone taken}, the oldest first. */
  List<NodeProcess> nodes() {
    return List.copyOf(nodes);
  }

  /** Starts a node at a free address, which may be that of one that has just died. */
  NodeProcess start(int build, RandomGenerator random) throws IOException {
    List<Integer> free = new ArrayList<>(entrances);
    free.removeAll(nodes.stream().map(node -> node.entrance).toList());
    // Only the first seed founds a cluster.
    boolean needsFounder =
        free.contains(entrances.get(0)) && nodes.stream().noneMatch(NodeProcess::isReady);
    int entrance = free.get(needsFounder ? 0 : random.nextInt(free.size()));
    BankNode.Setup setup =
        new BankNode.Setup(
            build,
            requireNonNull(journals.get(entrance)),
            Switchboard.addressOf(entrance),
            network.plugIn(entrance),
            seedsFor(entrance),
            failureTimeout);
    List<String> command = jvm(postgres).command(scratch, BankNode.class);
    command.addAll(setup.toArguments());
    NodeProcess node = new NodeProcess("node-" + ++lives, entrance, build, command, report);
    nodes.add(node);
    return node;
  }

  /** Returns the nodes that have ended since the last call, and frees their addresses. */
  List<NodeProcess> takeGone() {
    List<NodeProcess> gone = nodes.stream().filter(NodeProcess::isGone).toList();
    gone.forEach(node -> network.unplug(node.entrance));
    nodes.removeAll(gone);
    return gone;
  }

  int lives() {
    return lives;
  }

  @Override
  public void close() throws IOException {
    nodes.forEach(NodeProcess::kill);
    network.close();
    postgres.close();
  }

  /** As discovery would give them. Calling addresses where no node is would only cost time. */
  private List<String> seedsFor(int entrance) {
    return entrances.stream()
        .filter(
            seed ->
                seed.equals(entrances.get(0))
                    || seed == entrance
                    || nodes.stream().anyMatch(node -> node.entrance == seed))
        .map(Switchboard::addressOf)
        .toList();
  }

  private static synchronized QuickJvm jvm(LocalPostgres postgres) throws IOException {
    if (jvm == null) {
      List<String> typical = List.of(Rehearsal.class.getName(), postgres.newDatabase());
      Path folder = Files.createTempDirectory("apus-classes-");
      folder.toFile().deleteOnExit();
      jvm = QuickJvm.archivedIn(folder, JVM_OPTIONS, typical);
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(file -> file.toFile().deleteOnExit());
      }
    }
    return jvm;
  }
}
