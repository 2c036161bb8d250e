package dev.apus.samples;

import static dev.apus.samples.Workspace.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.localpostgres.Switchboard;
import dev.apus.samples.Workspace.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.OS;

/** Each node is a JVM. Input keeps coming through each fault, and the output must be exact. */
@DisabledOnOs(OS.WINDOWS)
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class ClusterFaultsTest extends WithWorkspace {
  private static final int LINES = 300_000;

  private final List<String> addresses = new ArrayList<>();
  private final ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
  private final List<Object> options =
      new ArrayList<>(List.of("--follow", "--commit-interval", "200ms"));

  private Readings expected;
  private Iterator<String> unfed;
  private String journal;
  private int parallelism = 3;

  @BeforeEach
  void prepare() throws IOException {
    expected = Readings.generate(folder.resolve("all.csv"), LINES);
    unfed = Files.readAllLines(folder.resolve("all.csv")).iterator();
    journal = LocalPostgres.shared().newDatabase();
    for (int node = 0; node < 4; node++) {
      addresses.add("127.0.0.1:" + FreePorts.next());
    }
    feed(1);
  }

  @AfterEach
  void stopFeeding() {
    feeder.shutdownNow();
  }

  @Test
  @Tag("long-2")
  void theOldestNodeIsKilledAndThenAnother() throws Exception {
    List<Child> nodes = startThree();
    nodes.get(0).kill();
    awaitWorkOn(nodes.get(1), 1, 2);
    Child fourth = start(3);
    awaitWorkOn(fourth, 1, 2, 3);
    nodes.get(2).kill();
    awaitWorkOn(fourth, 1, 3);
    finish(nodes.get(1), fourth);
  }

  @Test
  @Tag("long-3")
  void aFrozenNodeWakesAfterItsLedgersWereTakenOverAndCleaned() throws Exception {
    List<Child> nodes = startThree();
    Child frozen = nodes.get(0);
    frozen.signal("STOP");
    Map<String, Long> atFreeze = heads("highest");
    awaitWorkOn(nodes.get(1), 1, 2);
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              feed(5000);
              Map<String, Long> cleaned = heads("cleaned_to");
              return atFreeze.keySet().stream()
                  .allMatch(id -> cleaned.get(id) > atFreeze.get(id) + 2);
            });
    assertThat(atFreeze).hasSize(1 + parallelism);

    frozen.signal("CONT");

    frozen.assertFails(1, "was downed");
    awaitWorkOn(nodes.get(1), 1, 2);
    finish(nodes.get(1), nodes.get(2));
  }

  @Test
  @Tag("long-4")
  void theNetworkIsCutWhileBothSidesReachTheDatabase() throws Exception {
    options.add("--swift");
    try (Switchboard network = new Switchboard()) {
      List<Integer> entrances = List.of(network.addNode(), network.addNode(), network.addNode());
      addresses.clear();
      entrances.forEach(entrance -> addresses.add(Switchboard.addressOf(entrance)));
      List<Child> nodes = new ArrayList<>();
      for (int entrance : entrances) {
        nodes.add(start(nodes.size(), "--bind", network.plugIn(entrance)));
      }
      keepFeeding();
      awaitWorkOn(nodes.get(1), 0, 1, 2);

      network.cut(Set.of(entrances.get(0)));

      assertThat(nodes.get(0).status()).isEqualTo(1);
      assertThat(nodes.get(0).err()).contains("was downed");
      awaitWorkOn(nodes.get(1), 1, 2);
      network.mend();
      finish(nodes.get(1), nodes.get(2));
    }
  }

  @Test
  @Tag("long-2")
  void postgresCrashesAndComesBack() throws Exception {
    try (LocalPostgres postgres = LocalPostgres.start()) {
      journal = postgres.newDatabase();
      List<Child> nodes = startThree();
      postgres.stop();
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  (nodes.get(0).err() + nodes.get(1).err() + nodes.get(2).err())
                      .contains("waits for its journal"));
      postgres.restart();
      finish(nodes.toArray(Child[]::new));
    }
  }

  @Test
  @Tag("long-3")
  void anAddedNodeTakesItsShare() throws Exception {
    parallelism = 4;
    options.add("--swift");
    addresses.subList(2, 4).clear();
    Child first = start(0);
    keepFeeding();
    awaitWorkOn(first, 0);
    Child second = start(1);
    awaitWorkOn(second, 0, 1);
    await()
        .atMost(PATIENCE)
        .until(() -> sharesSeenBy(second).matches("Subtasks: (\\d+) on \\S+, \\1 on .*"));
    finish(first, second);
  }

  @Test
  @Tag("long-4")
  void everyNodeIsRestartedInTurn() throws Exception {
    options.add("--swift");
    List<Child> nodes = startThree();
    for (int node = 0; node < 3; node++) {
      nodes.get(node).terminate();
      assertThat(nodes.get(node).table()).isEmpty();
      assertThat(nodes.get(node).err()).contains("This node has left");
      nodes.set(node, start(node));
      awaitWorkOn(nodes.get(node), 0, 1, 2);
    }
    finish(nodes.toArray(Child[]::new));
  }

  @Test
  @Tag("long-3")
  void allAreKilledAndStartedAtAnotherParallelism() throws Exception {
    startThree().forEach(Child::kill);
    parallelism = 5;
    List<Child> nodes = startThree();
    finish(nodes.toArray(Child[]::new));
    assertThat(heads("highest").keySet()).contains("min-temperature/2/minimum/4");
  }

  @Test
  @Tag("long-2")
  void aRecordOfTenMegabytesCrossesBetweenNodes() throws Exception {
    addresses.subList(2, 4).clear();
    parallelism = 2;
    Files.writeString(workspace.input(), "key\n");
    List<Child> nodes = new ArrayList<>();
    for (int node = 0; node < 2; node++) {
      nodes.add(workspace.startNode(Bulky.class, "bulky", optionsOf(node)));
    }
    await().atMost(PATIENCE).until(() -> nodesSeenBy(nodes.get(1)).size() == 2);
    List<String> rows = new ArrayList<>();
    for (String key : List.of("a", "b", "c", "d", "e", "f")) {
      Files.writeString(workspace.input(), key + "\n", StandardOpenOption.APPEND);
      workspace.awaitMoreRowsThan(rows.size());
      rows.add(key + "," + Bulky.rowFor(key).checksum());
    }
    assertThat(workspace.rows("")).containsExactlyInAnyOrderElementsOf(rows);
  }

  private List<Child> startThree() throws IOException {
    List<Child> nodes = new ArrayList<>(List.of(start(0), start(1), start(2)));
    keepFeeding();
    awaitWorkOn(nodes.get(0), 0, 1, 2);
    return nodes;
  }

  private Child start(int node, Object... more) throws IOException {
    List<Object> all = optionsOf(node);
    all.addAll(List.of(more));
    return workspace.startNode(Main.class, "min-temperature", all);
  }

  private List<Object> optionsOf(int node) {
    List<Object> all = new ArrayList<>(options);
    String seeds = String.join(",", addresses.subList(0, Math.min(3, addresses.size())));
    all.addAll(List.of("--parallelism", parallelism, "--journal", journal));
    all.addAll(List.of("--listen", addresses.get(node), "--seeds", seeds));
    return all;
  }

  /** Waits until exactly these nodes have subtasks, and then for more output. */
  private void awaitWorkOn(Child witness, int... nodes) throws IOException {
    List<String> wanted = IntStream.of(nodes).mapToObj(addresses::get).sorted().toList();
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(nodesSeenBy(witness)).as(witness.err()).isEqualTo(wanted));
    workspace.awaitMoreRowsThan(workspace.rows("").size());
  }

  private static List<String> nodesSeenBy(Child node) throws IOException {
    return Pattern.compile(" on ([\\w.]+:\\d+)")
        .matcher(sharesSeenBy(node))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private static String sharesSeenBy(Child node) throws IOException {
    return node.err()
        .lines()
        .filter(line -> line.startsWith("Subtasks:"))
        .reduce("", (older, newer) -> newer);
  }

  /** Feeds the rest, and stops the nodes one by one. The last drains, and prints the table. */
  private void finish(Child... nodes) throws Exception {
    feed(LINES + 1);
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .until(() -> workspace.rows("").size() >= expected.rows().size());
    List<String> table = List.of();
    for (Child node : nodes) {
      node.terminate();
      table = node.table();
    }
    assertThat(table).isEqualTo(expected.table());
    List<String> rows = workspace.rows("").stream().sorted().toList();
    assertThat(rows.size()).isEqualTo(expected.rows().size());
    assertThat(rows.equals(expected.rows())).as("the rows are those expected").isTrue();
    assertThat(workspace.rows("rejected")).hasSameSizeAs(expected.unusableLines());
  }

  private void keepFeeding() {
    feeder.scheduleWithFixedDelay(() -> feed(50), 0, 50, TimeUnit.MILLISECONDS);
  }

  private synchronized void feed(int count) {
    List<String> lines = new ArrayList<>();
    while (lines.size() < count && unfed.hasNext()) {
      lines.add(unfed.next());
    }
    try {
      Files.write(workspace.input(), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A column of the heads of the manifest and of the ledgers with keyed state. */
  private Map<String, Long> heads(String column) throws SQLException {
    Map<String, Long> heads = new HashMap<>();
    try (Connection connection = DriverManager.getConnection(journal);
        ResultSet rows =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT * FROM apus_head WHERE persistence_id ~ 'manifest|minimum'")) {
      while (rows.next()) {
        heads.put(rows.getString("persistence_id"), rows.getLong(column));
      }
    }
    return heads;
  }
}
