package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Engine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  @TempDir Path folder;
  private Path input;
  private Path state;
  private Path output;

  @BeforeEach
  void nameFolders() throws IOException {
    input = Files.createDirectory(folder.resolve("input"));
    state = folder.resolve("state");
    output = folder.resolve("output");
  }

  @Test
  void withNoOptionsAJobRunsOnItsExampleAndLeavesNothing() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Invocation invocation = new Invocation(out, OutputStream.nullOutputStream(), Map.of());
    Path temporary = invocation.scratch().newFolder("probe").getParent();

    assertThat(Execution.execute(invocation, "run", "totals")).isZero();

    assertThat(out.toString(UTF_8)).isEqualTo("account,amount\na,2\nb,4\n");
    assertThat(temporary).doesNotExist();
  }

  @Test
  void resultsRejectionsAndTheSummaryEachHaveTheirPlaceAndAreNotRepeated() throws IOException {
    write("a.csv", "zoë,1\n\"a,\"\"b\"\"\",2\nzoë,NA\nzoë,3\n");

    Execution first = totals("--output", output);
    Execution again = totals("--output", output);

    assertThat(first.status()).isZero();
    assertThat(first.out()).isEqualTo("account,amount\n\"a,\"\"b\"\"\",2\nzoë,4\n");
    assertThat(first.err())
        .startsWith("Finished: 4 read, 1 rejected, 0 late, 3 committed;")
        .contains("records/s", output.resolve("rejected").toString());
    assertThat(again.out()).isEqualTo(first.out());
    assertThat(again.err()).contains("had read its input before");
    assertThat(rows(output, "account,amount"))
        .containsExactlyInAnyOrder("zoë,1", "zoë,4", "\"a,\"\"b\"\"\",2");
    assertThat(rows(output.resolve("rejected"), "file,line,reason,text"))
        .singleElement()
        .asString()
        .contains("a.csv,4,", "amount")
        .endsWith("\"zoë,NA\"");
  }

  @Test
  void anOutputThatIsLeftOutLosesNoResult() throws IOException {
    write("a.csv", "x,1\n");
    totals("--catch-up", "--output", output);
    assertThat(totals("--catch-up").out()).isEqualTo("account,amount\nx,1\n");
    write("b.csv", "x,10\n");

    Execution forgetful = totals("--catch-up");
    assertThat(forgetful.status()).isOne();
    assertThat(forgetful.err()).contains("Give it --output again", "--no-output");
    assertThat(totals("--catch-up", "--output", output).status()).isZero();
    write("c.csv", "x,100\n");
    assertThat(totals("--catch-up", "--no-output").out()).isEqualTo("account,amount\nx,111\n");

    assertThat(rows(output, "account,amount")).containsExactlyInAnyOrder("x,1", "x,11");
  }

  @Test
  void aRetentionIsRememberedUntilItIsZero() throws IOException {
    write("a.csv", "x,1\n");
    totals("--catch-up", "--retain", "1d");
    write("b.csv", "x,10\n");
    totals("--catch-up");

    assertThat(Execution.of("replay", "totals", "--from", state).out())
        .isEqualTo("account,amount\nx,11\n");
    assertThat(totals("--catch-up", "--retain", "0").status()).isZero();
    assertThat(Execution.of("replay", "totals", "--from", state).err())
        .contains("has journaled no stream");
  }

  @Test
  void aSinkIsResetByName() throws IOException {
    write("a.csv", "x,1\n");
    totals("--catch-up", "--output", output);

    assertThat(Execution.of("reset-sink", "--state", state, "out").err())
        .contains("has no sink 'out'", "output");
    assertThat(Execution.of("reset-sink", "--state", state, "output").status()).isZero();
    write("b.csv", "x,10\n");
    totals("--catch-up", "--output", output);

    assertThat(rows(output, "account,amount")).containsExactlyInAnyOrder("x,1", "x,11");
  }

  @Test
  void aJobThatCaughtUpContinuesWithOtherSettingsAndWithAnOutput() throws IOException {
    write("a.csv", "x,1\n");
    assertThat(totals("--catch-up", "--parallelism", 1).err()).startsWith("Stopped: 1 read");
    Files.delete(input.resolve("a.csv"));
    write("b.csv", "x,10\n");

    Execution later =
        totals("--catch-up", "--parallelism", 3, "--live-keys", 0, "--output", output);

    assertThat(later.out()).isEqualTo("account,amount\nx,11\n");
    assertThat(rows(output, "account,amount")).containsExactly("x,11");
  }

  @Test
  void aStopRequestedBeforeTheEngineStartsDrainsAndPrintsTheTable() throws IOException {
    write("a.csv", "x,1\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Invocation invocation = new Invocation(out, OutputStream.nullOutputStream(), Map.of());
    invocation.requestStop();

    int status = Execution.execute(invocation, "run", "totals", "--input", input, "--follow");

    assertThat(status).isZero();
    assertThat(out.toString(UTF_8)).isIn("account,amount\n", "account,amount\nx,1\n");
  }

  @Test
  void aFolderOfAnotherJobIsRefusedUnlessANameIsGiven() throws IOException {
    write("a.csv", "x,1\n");
    assertThat(totals("--name", "march").status()).isZero();

    assertFails(totals(), "another job", "'march'", "--name");
    assertFails(
        Execution.of("run", "lines", "--input", input, "--state", state, "--name", "march"),
        "'totals'",
        "'lines'");
    assertThat(totals("--name", "april").out()).isEqualTo("account,amount\nx,1\n");
  }

  @Test
  void stateIsNotContinuedUnderAnotherMeaning() throws IOException {
    write("a.csv", "x,1\n");
    assertThat(Execution.of("run", "totals", "--state", state).status()).isZero();

    assertFails(totals(), "'generated'", "'given'");
    assertFails(totals("--amount", "fee"), "--amount 'amount'", "'fee'");
  }

  @Test
  void aMissingColumnIsNamedAndCanBeCorrected() throws IOException {
    write("a.csv", "x,1\n");

    assertFails(totals("--amount", "@fee"), "@fee", "account", "amount");
    assertThat(totals().status()).isZero();
  }

  @Test
  void onlyVerboseShowsAStackTrace() throws IOException {
    write("a.csv", "x,1\n");
    try (Engine holder = Engine.embedded(state)) {
      assertFails(totals(), "in use");
      assertThat(totals("--verbose").err()).contains("in use", "\n\tat ");
      assertThat(holder.jobs()).isEmpty();
    }
  }

  @Test
  void aTableThatCannotBeWrittenFailsUnlessItsReaderJustLeft() {
    assertFails(
        Execution.writingTo(failingWith("No space left on device"), "run", "totals"),
        "standard output",
        "No space left");
    assertThat(Execution.writingTo(failingWith("Broken pipe"), "run", "totals").status()).isZero();
  }

  private Execution totals(Object... options) {
    Stream<Object> common = Stream.of("run", "totals", "--input", input, "--state", state);
    return Execution.of(Stream.concat(common, Arrays.stream(options)).toArray());
  }

  private void write(String file, String rows) throws IOException {
    Files.writeString(input.resolve(file), "account,amount\n" + rows);
  }

  private static void assertFails(Execution run, String... words) {
    assertThat(run.err()).contains(words).hasLineCount(1);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
  }

  private static List<String> rows(Path folder, String header) throws IOException {
    List<String> rows = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*.csv")) {
      for (Path file : files) {
        List<String> lines = Files.readAllLines(file);
        assertThat(lines).first().isEqualTo(header);
        rows.addAll(lines.subList(1, lines.size()));
      }
    }
    return rows;
  }

  private static OutputStream failingWith(String message) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        throw new IOException(message);
      }
    };
  }
}
