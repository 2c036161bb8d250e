package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.samples.Workspace.Child;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The samples of event time, as real processes. */
class TimeSamplesTest extends WithWorkspace {
  private static final String HEADER = "sensor_id,timestamp,temperature\n";

  @Test
  void aFileThatIsNewestFirstIsToldWhichDelayWouldHaveKeptItsRows() throws Exception {
    Files.writeString(
        workspace.input(),
        HEADER + "a,03/04/2024 12:00,3\na,03/04/2024 11:30,2\na,03/04/2024 09:00,1\na,soon,0\n");
    Child doubtful = workspace.start("windows");
    doubtful.assertFails(1, "line 2", "--time-format");

    Child run =
        workspace.start(
            "windows",
            "--time-format=dd/MM/yyyy HH:mm",
            "--zone=Europe/Berlin",
            "--window=1d",
            "--max-delay=1h");
    run.assertSucceeds();
    assertThat(workspace.rows(""))
        .containsExactly("a,2024-04-02T22:00:00Z,2024-04-03T22:00:00Z,2,2.0,3.0");
    assertThat(workspace.rows("late")).containsExactly("a,2024-04-03T07:00:00Z,1.0");
    assertThat(workspace.rows("rejected")).singleElement().asString().contains("'soon'");
    assertThat(run.err()).contains("1 late", "--max-delay 3h would have kept");
  }

  @Test
  void aReplayGivesTheSameRowsWithTheInputDeletedOrOthersWithNewOptions() throws Exception {
    Files.createDirectory(workspace.input());
    Path early =
        Files.writeString(
            workspace.input().resolve("early.csv"),
            HEADER + "a,2024-01-01 00:10,1\na,2024-01-01 01:10,2\na,2024-01-01 00:20,3\n");
    Path far =
        Files.writeString(workspace.input().resolve("far.csv"), HEADER + "a,2024-06-01 00:10,4\n");
    workspace.start("windows", "--retain=1d", "--max-delay=0s").assertSucceeds();
    Files.delete(early);
    Files.delete(far);

    assertThat(replay("same", "--max-delay=0s").err()).contains("4 read");
    assertThat(workspace.rows("same"))
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(workspace.rows(""));
    assertThat(workspace.rows("same/late")).hasSize(1).isEqualTo(workspace.rows("late"));
    replay("patient", "--max-delay=1h");
    assertThat(workspace.rows("patient"))
        .contains("a,2024-01-01T00:00:00Z,2024-01-01T01:00:00Z,2,1.0,3.0");
  }

  @Test
  void aFileThatIsNewestFirstHasNoLateRowsAndWeeksCanStartOnMonday() throws Exception {
    Files.writeString(
        workspace.input(), "timestamp,temperature\n2024-05-06,3\n2024-05-05,2\n2024-04-29,1\n");
    workspace.start("windows", "--no-key", "--window=7d", "--offset=4d").assertSucceeds();

    assertThat(workspace.rows(""))
        .containsExactlyInAnyOrder(
            "\"\",2024-04-29T00:00:00Z,2024-05-06T00:00:00Z,2,1.0,2.0",
            "\"\",2024-05-06T00:00:00Z,2024-05-13T00:00:00Z,1,3.0,3.0");
  }

  @Test
  void anIdleFileStopsHoldingWindowsOpen() throws Exception {
    Files.createDirectory(workspace.input());
    Files.writeString(
        workspace.input().resolve("busy.csv"),
        HEADER + "a,2024-01-01 00:10,1\na,2024-01-01 01:10,2\n");
    Files.writeString(workspace.input().resolve("quiet.csv"), HEADER);
    workspace.start("windows", "--follow", "--idle=1s");

    workspace.awaitMoreRowsThan(0);
    assertThat(workspace.rows(""))
        .containsExactly("a,2024-01-01T00:00:00Z,2024-01-01T01:00:00Z,1,1.0,1.0");
  }

  @Test
  void windowsThatCannotBeAreWrongUsage() throws Exception {
    Child run = workspace.command("run", "windows", "--window=1d", "--slide=1s");
    run.assertFails(2, "86400", "longer slide");
  }

  @Test
  void aSensorsSilenceRaisesOneAlarmEvenIfItsReportsAreOutOfOrder() throws Exception {
    Files.writeString(
        workspace.input(),
        HEADER
            + Stream.of("a,00:00", "b,00:00", "b,01:50", "b,00:55", "b,02:40", "a,03:00", "b,03:30")
                .map(report -> report.replace(",", ",2024-01-01 ") + ",20\n")
                .collect(Collectors.joining()));
    Child run = workspace.start("silent-sensors", "--max-delay=1h", "--catch-up");

    run.assertSucceeds();
    assertThat(workspace.rows("")).containsExactly("a,2024-01-01T00:00:00Z,2024-01-01T01:00:00Z");
  }

  private Child replay(String output, String... options) throws Exception {
    Stream<Object> common =
        Stream.of(
            "replay",
            "windows",
            "--from",
            folder.resolve("state"),
            "--output",
            folder.resolve("output").resolve(output));
    Child run = workspace.command(Stream.concat(common, Stream.of(options)).toArray());
    run.assertSucceeds();
    return run;
  }
}
