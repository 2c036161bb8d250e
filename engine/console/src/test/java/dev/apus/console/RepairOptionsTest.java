package dev.apus.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Affected;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairOptionsTest extends WithRuns {
  @Test
  void aStepAndItsStateKeepWhatTheyHoldUnderNewNames() throws IOException {
    write("a.csv", "user,page\n7,home\n");
    catchUp("visits").assertSucceeds();
    write("b.csv", "user,page\n7,shop\n");

    for (int start = 0; start < 2; start++) {
      catchUp(
              "visits",
              "--step",
              "follow",
              "--last",
              "latest",
              "--rename-step",
              "track=follow",
              "--rename-state",
              "follow/last=latest")
          .assertSucceeds();
    }

    assertThat(onState("state").out()).contains("follow,latest,7,", "count: 2").hasLineCount(2);
  }

  @Test
  void changedCodeGoesOnWithoutADrainOnlyForTheVersionThatIsNamed() throws IOException {
    write("a.csv", "user,page\n7,home\n");
    Run run = follow("visits");
    awaitState("7", "count: 1");
    // A backup of a running job is what a crash would leave.
    onState("backup", "--to", folder.resolve("backups")).assertSucceeds();
    assertThat(onState("affected").out())
        .isEqualTo("computation,kind,key,partition,first,last,subtask,count\n");
    run.stop();
    state = folder.resolve("crashed");
    onState("restore", "--from", folder.resolve("backups")).assertSucceeds();

    catchUp("visits", "--code-version", 3, "--accept-loss-or-repeats", "track=2")
        .assertFails("is not drained", "only for version 2");
    catchUp("visits", "--code-version", 3, "--accept-loss-or-repeats", "track=3").assertSucceeds();

    assertThat(onState("state").out()).contains("count: 1");
    assertThat(onState("affected").out()).startsWith("computation,kind,");
  }

  @Test
  void eachKindOfAffectedInputHasItsOwnCells() {
    List<Affected> all =
        List.of(
            new Affected.Key("sum", "@a"),
            new Affected.Records("input", "a.csv", 4, 5),
            new Affected.Unnamed("map", 1, 20));

    assertThat(AffectedCommand.report(all).results().lines().skip(1))
        .containsExactly("sum,key,'@a,,,,,", "input,records,,a.csv,4,5,,", "map,unnamed,,,,,1,20");
  }

  @Test
  void aPrintedTableFillsANewJobOnce() throws IOException {
    Path table =
        Files.writeString(folder.resolve("a=b.csv"), "\uFEFFaccount,amount\n007,40\n\"a,b\",2\n");
    write("a.csv", "account,amount\n007,1\n");

    Execution first = catchUp("totals", "--initial-state", "sum/total=" + table);
    Files.delete(table);
    Execution again = catchUp("totals", "--initial-state", "sum/total=" + table);

    assertThat(first.out()).isEqualTo("account,amount\n007,41\n\"a,b\",2\n").isEqualTo(again.out());
    assertThat(first.err()).doesNotContain("not loaded");
    assertThat(again.err()).contains(table + " is not loaded now");
  }

  @Test
  void aFileWithAFaultLoadsNothingAndCanBeCorrected() throws IOException {
    write("a.csv", "user,page\n7,home\n");
    Path file = folder.resolve("last.csv");
    Supplier<Execution> load = () -> catchUp("visits", "--initial-state", "track/last=" + file);

    load.get().assertFails(file + " does not exist");
    Files.writeString(file, "user,count,page\n1,1,zoë\n", StandardCharsets.ISO_8859_1);
    load.get().assertFails("is not in UTF-8");
    Files.writeString(file, "user,count,page\n1,1,a\n2,1.5,b\n");
    load.get().assertFails("line 3", "in field 'count', '1.5' is not a whole number");
    Files.writeString(file, "user,count,page,note\n7,40,NA,\n8,1, 01,x\n");
    load.get().assertSucceeds();

    assertThat(onState("state").out().replace("\"", "").lines().skip(1))
        .containsExactlyInAnyOrder(
            "track,last,7,Last(page: home, count: 41, note: null)",
            "track,last,8,Last(page:  01, count: 1, note: x)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          track/last  | ''                         | has 0 columns
          track/last  | user;page;count            | has 1 columns
          track/pages | user,a,b                   | has 3 columns
          track/pages | 7,[]                       | Give it a header
          track/last  | user,page,count/7,a        | there are 2 cells under 3 columns
          track/last  | user,page,cuont/7,a,1      | there is no field 'cuont'
          track/last  | user,page,page/7,a,b       | field 'page' is given twice
          track/last  | user,value/7,Last(count: 1) | field 'page' is missing
          track/last  | user,page,count/x,a,1      | 'x' is not a whole number
          track/last  | user,count,page/7,1,"a/8,1,b | quote
          """)
  void aFileOfAnotherFormIsExplained(String target, String lines, String explanation)
      throws IOException {
    write("a.csv", "user,page\n");
    Path file = Files.writeString(folder.resolve("state.csv"), lines.replace('/', '\n'));

    catchUp("visits", "--initial-state", target + "=" + file)
        .assertFails(explanation, file.toString());
  }
}
