package dev.apus.samples;

import static dev.apus.samples.Workspace.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.samples.Workspace.Child;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The commands that act on a running job, each in a process of its own. */
@DisabledOnOs(OS.WINDOWS)
class OperationsTest extends WithWorkspace {
  private static final String JOB = "min-temperature";
  private static final String STATE = "minimum/lowest";
  private static final String STANDS_BY =
      "Build 1.0 runs the job. This node's build, 2.0, takes over";

  @BeforeEach
  void beginInput() throws IOException {
    Files.writeString(workspace.input(), "sensor_id,temperature\nattic,9.5\n");
  }

  @Test
  void aJobInAFolderIsKilledEditedBackedUpAndRestored() throws Exception {
    Path state = folder.resolve("state");
    Path backups = folder.resolve("backups");
    Child killed = workspace.start(JOB, "--follow");
    workspace.awaitMoreRowsThan(0);
    List<Path> stale = await().atMost(PATIENCE).until(this::sockets, all -> all.size() == 1);
    killed.kill();
    workspace
        .command("delete", "--state", state, STATE, "attic")
        .assertFails(1, "No job is running");

    Child run = workspace.start(JOB, "--follow");
    await().atMost(PATIENCE).until(this::sockets, all -> all.size() == 1 && !all.equals(stale));
    workspace
        .command("set", "--state", state, STATE, "attic", "Lowest(count: 40, min: 2.0)")
        .assertSucceeds();
    workspace.command("backup", "--state", state, "--to", backups).assertSucceeds();
    feedAndAwait("attic,5.0", "attic,41,2.0");
    run.kill();
    Files.move(state, folder.resolve("lost"));

    assertThat(workspace.command("restore", "--from", backups, "--state", state).table())
        .anyMatch(line -> line.startsWith("Job 'min-temperature' goes back to 20"));
    assertThat(workspace.start(JOB, "--catch-up").table())
        .containsExactly("key,count,min", "attic,41,2.0");
  }

  @Test
  @EnabledIf(
      value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
      disabledReason = "PostgreSQL is not installed")
  void twoNodesOnOneMachineAreEditedUpgradedRescaledAndBackedUp() throws Exception {
    String journal = LocalPostgres.shared().newDatabase();
    String seed = "127.0.0.1:" + FreePorts.next();
    String second = "127.0.0.1:" + FreePorts.next();
    Child old = startNode(journal, seed, seed, "1.0");
    workspace.awaitMoreRowsThan(0);
    Child next = startNode(journal, second, seed, "2.0");
    await().atMost(PATIENCE).until(() -> next.err().contains(STANDS_BY) && sockets().size() == 2);

    workspace
        .command("set", "--journal", journal, STATE, "attic", "{\"count\": 40, \"min\": 2}")
        .assertSucceeds();
    workspace.command("upgrade", "--journal", journal, "--build", "2.0").assertSucceeds();
    workspace.command("rescale", "--journal", journal, "--parallelism", 3).assertSucceeds();

    // Four of its steps have subtasks of their own.
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> assertThat(sharesSeenBy(next)).isEqualTo("Subtasks: 12 on " + second + "."));
    feedAndAwait("attic,5.0", "attic,41,2.0");
    assertThat(next.err()).containsOnlyOnce(STANDS_BY);
    assertThat(workspace.rows("")).containsExactlyInAnyOrder("attic,1,9.5", "attic,41,2.0");

    Path backups = folder.resolve("backups");
    workspace.command("backup", "--journal", journal, "--to", backups).assertSucceeds();
    old.kill();
    next.kill();
    String restored = LocalPostgres.shared().newDatabase();
    assertThat(workspace.command("restore", "--from", backups, "--journal", restored).table())
        .anyMatch(line -> line.contains("start it with build 2.0"));
    List<Object> options = List.of("--journal", restored, "--build", "2.0", "--catch-up");
    assertThat(workspace.startNode(Main.class, JOB, options).table())
        .containsExactly("key,count,min", "attic,41,2.0");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKeyThatTheLocaleHasGarbledIsRefused() throws Exception {
    workspace
        .commandEndingInUmlaut("delete", "--state", folder, STATE)
        .assertFails(2, "KEY", "Set LC_ALL=C.UTF-8");
  }

  private Child startNode(String journal, String address, String seed, String build)
      throws IOException {
    List<Object> options =
        new ArrayList<>(List.of("--follow", "--parallelism", 1, "--build", build));
    options.addAll(List.of("--journal", journal, "--listen", address, "--seeds", seed));
    return workspace.startNode(Main.class, JOB, options);
  }

  private static String sharesSeenBy(Child node) throws IOException {
    return node.err()
        .lines()
        .filter(line -> line.startsWith("Subtasks:"))
        .reduce("", (older, newer) -> newer);
  }

  private void feedAndAwait(String reading, String result) throws IOException {
    Files.writeString(workspace.input(), reading + "\n", StandardOpenOption.APPEND);
    await().atMost(PATIENCE).until(() -> workspace.rows("").contains(result));
  }

  /** Other temporary files come and go, which would fail a walk of the whole folder. */
  private List<Path> sockets() throws IOException {
    List<Path> sockets = new ArrayList<>();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(folder.resolve("tmp"), "*.ctl")) {
      for (Path control : folders) {
        try (Stream<Path> files = Files.list(control)) {
          files.forEach(sockets::add);
        }
      }
    }
    return sockets;
  }
}
