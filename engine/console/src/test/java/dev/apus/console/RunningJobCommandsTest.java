package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunningJobCommandsTest extends WithRuns {
  private static final String VISITS = "user,page\n7,home\n";

  @Test
  void theNextRecordSeesAnEditAndTheLogHasItWhetherOrNotTheJobRuns() throws IOException {
    write("a.csv", "account,amount\n007,1\n=y,2\n");
    Run run = follow("totals");
    awaitState("007", ",1\n");
    awaitState("=y", ",2\n");

    assertThat(onState("set", "sum/total", "007", "-40").err())
        .isEqualTo("State sum/total of key '007' is set.\n");
    onState("delete", "sum/total", "=y").assertSucceeds();
    assertThat(onState("delete", "sum/total", "--", "-7").err()).contains("had none before");
    write("b.csv", "account,amount\n007,2\n");
    awaitState("007", ",-38\n");
    String log = onState("edits").out();

    assertThat(run.stop().out()).isEqualTo("account,amount\n007,-38\n");
    assertThat(log.replaceAll("(?m)^\\d{4}-\\S+?Z,", ""))
        .isEqualTo(
            "time,computation,state,key,change,value\nsum,total,007,set,-40\nsum,total,'=y,delete,\nsum,total,-7,delete,\n");
    assertThat(onState("edits").out()).isEqualTo(log);
  }

  @Test
  void recordsListsAndMapsAreSetAndWhatDoesNotFitChangesNothing() throws IOException {
    write("a.csv", VISITS);
    follow("visits");

    onState("set", "track/last", 8, "{\"page\": \"zoë\", \"count\": 3}").assertSucceeds();
    onState("set", "track/pages", 8, "[\"a\", \"1\"]").assertSucceeds();
    onState("set", "track/counts", 8, "{\"a\": 1}").assertSucceeds();
    onState("set", "track/last", 8, "{\"page\": \"x\"}")
        .assertFails(
            "field 'count' is missing", "Last(page: String, count: Long, note: Optional<String>)");
    onState("set", "track/last", "eight", "{}").assertFails("The key does not fit", "'eight'");
    onState("delete", "last", 8).assertFails("[track/last, track/pages, track/counts]");
    onState("set", "track/pages", 8, "[\"" + "x".repeat(300_000) + "\"]")
        .assertFails("the limit is");

    assertThat(onState("state", "--key", 8).out().lines())
        .containsExactly(
            "computation,state,key,value",
            "track,last,8,\"Last(page: \"\"zoë\"\", count: 3, note: null)\"",
            "track,pages,8,\"[\"\"a\"\", \"\"1\"\"]\"",
            "track,counts,8,\"{\"\"a\"\": 1}\"");
    assertThat(onState("edits").out()).hasLineCount(4);
  }

  @Test
  void aJobIsReachedByAnyPathToItsFolderHoweverLong() throws IOException {
    state = folder.resolve("s".repeat(200));
    write("a.csv", VISITS);
    follow("visits", "--parallelism", 1);
    Path link = Files.createSymbolicLink(folder.resolve("link"), state);

    assertThat(command("rescale", "--state", link, "--parallelism", 3).err())
        .contains("runs at a parallelism of 3");

    onState("rescale", "--parallelism", 2000).assertFails("Give from 1 to 1024");
    onState("rescale", "--parallelism", 2, "--name", "other")
        .assertFails("No job 'other' is running");
    onState("upgrade", "--build", "2.0").assertFails("No node of build '2.0'");
    command("rescale", "--state", input, "--parallelism", 2).assertFails("No job is running");
  }

  @Test
  void aSocketThatIsCleanedAwayComesBackAndEndsWithItsRun() throws IOException {
    write("a.csv", VISITS);
    Run run = follow("visits");

    Path socket = sockets().get(0);
    Files.delete(socket);
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> onState("delete", "track/last", 7).assertSucceeds());

    assertThat(socket.getParent()).isDirectory();
    assertThat(Files.getPosixFilePermissions(socket.getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    run.stop().assertSucceeds();
    assertThat(socket.getParent()).isEmptyDirectory();
    onState("delete", "track/last", 7).assertFails("No job is running on the state folder");
  }

  @Test
  void aControlFolderThatOthersCanEnterIsNotUsedAndTheJobRunsOn() throws IOException {
    Path open = controlFolder().newSocket("any").getParent();
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-x---"));
    write("a.csv", VISITS);

    Run run = start("visits");

    await().atMost(PATIENCE).until(() -> run.messages().contains("cannot reach this job"));
    assertThat(open).isEmptyDirectory();
    onState("delete", "track/last", 7).assertFails("its mode must be 700", "APUS_CONTROL_DIR");
    run.stop().assertSucceeds();
  }

  @Test
  void aControlFolderThatIsALinkOrTooDeepIsRefused() throws IOException {
    Path own = controlFolder().newSocket("any").getParent();
    Files.createSymbolicLink(own, Files.move(own, folder.resolve("elsewhere")));
    assertThatThrownBy(() -> controlFolder().newSocket("any"))
        .hasMessageContaining("not a folder of this user's");

    control = Files.createDirectory(folder.resolve("d".repeat(100)));
    assertThatThrownBy(() -> controlFolder().newSocket("any")).hasMessageContaining("too long");
  }

  @Test
  void aNoticeIsShownOnceForAsLongAsItStays() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    NoticeReporter reporter = new NoticeReporter(new PrintStream(err, true, UTF_8));

    List.of(List.of("a"), List.of("a", "b"), List.of("b"), List.of("b", "a"))
        .forEach(reporter::show);

    assertThat(err.toString(UTF_8).lines()).containsExactly("a", "b", "a");
  }
}
