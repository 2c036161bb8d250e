package dev.apus.sqlconsole;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.console.JobConsole;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlCommandTest {
  private static final String SUMS = "SELECT k, SUM(v) AS total FROM t GROUP BY k";

  @TempDir Path folder;

  @Test
  void theResultKeepsEveryDigitAndComesInTheQuerysOrder() throws IOException {
    List<String> table =
        table(
            "zip,price,note,Note,place\n007,0.1,\"\",x,3\n010,99999999999999999999.5,,y,1\n007,0.1,\"\",x,2\n");
    Path query =
        Files.writeString(
            folder.resolve("query.sql"),
            "SELECT zip, price + 0.2 AS p, note, note_2 FROM t ORDER BY place; -- all\n");

    SqlRun.of("@" + query, table)
        .prints(
            "zip,p,note,note_2",
            "010,99999999999999999999.7,,y",
            "007,0.3,\"\",x",
            "007,0.3,\"\",x");
  }

  @Test
  void nestedJsonJoinsCsvAndRejectedRowsAreReported() throws IOException {
    Path devices =
        Files.writeString(
            folder.resolve("d.jsonl"),
            "{\"id\":1,\"site\":{\"city\":\"Lund\"}}\nnonsense\n{\"site\":{\"city\":\"Rome\"}}\n");

    SqlRun run =
        SqlRun.of(
            "SELECT d.site.city AS city, v FROM t JOIN d ON k = id",
            table("k,v\n1,5\n2,6\n"),
            "--table",
            "d=" + devices,
            "--primary-key",
            "d.id",
            "--output",
            output());

    assertThat(run.prints("city,v", "Lund,5").err())
        .contains(
            "2 rejected", "The result lacks the rejected rows", "d.jsonl:3, where id is missing");
    assertThat(written("rejected/table-d")).hasSize(2);
  }

  @Test
  void aContinuedJobKeepsItsTypesAndWritesWeightsThatAddUp() throws IOException {
    List<Object> job =
        List.of(
            table("k,v\n007,1\n8,2\n").get(0),
            "t=" + input(),
            "--state",
            state(),
            "--output",
            output(),
            "--catch-up");
    SqlRun.of(SUMS, job).prints("k,total", "007,1", "8,2");
    // A new guess would make numbers of these keys.
    Files.move(input(), folder.resolve("gone"));
    table("k,v\n8,10\n");

    SqlRun.of(SUMS + ";", job).prints("k,total", "007,1", "8,12");

    assertThat(written("")).containsExactlyInAnyOrder("1,007,1", "1,8,2", "-1,8,2", "1,8,12");
    SqlRun.of(SUMS.replace("SUM", "MAX"), job).fails(1, "cannot continue", "MAX");
    SqlRun.of(SUMS, job, "--type", "t.v=DOUBLE").fails(1, "t.v as BIGINT", "another --state");
    SqlRun.of(SUMS, job, "--primary-key", "t.k").fails(1, "--primary-key of t");
    SqlRun.of(SUMS, job, "--missing", "NA").fails(1, "--missing");
  }

  @Test
  void eitherAdviceOnAValueThatDoesNotFitGetsTheUserOn() throws IOException {
    List<String> table = table("k,v\n1,1\n");
    List<Object> job = List.of("--state", state(), "--catch-up");
    SqlRun.of(SUMS, table, job).prints("k,total", "1,1");
    Files.writeString(input(), "01,2\nx,4\n", APPEND);

    SqlRun.of(SUMS, table, job)
        .fails(1, "line 3: k '01'", "--type t.k=VARCHAR", "--type t.k=BIGINT");

    SqlRun.of(SUMS, table, "--type", "t.k=VARCHAR").prints("k,total", "01,2", "1,1", "x,4");
    assertThat(SqlRun.of(SUMS, table, job, "--type", "t.k=BIGINT").prints("k,total", "1,3").err())
        .contains("1 rejected");
  }

  @Test
  void aResultThatOnlyGrowsHasNoWeightsAndItsCopyCanBeDropped() throws IOException {
    List<String> table = table("k,v\na,1\nb,\n");
    List<Object> job =
        List.of("SELECT * FROM t", "--state", state(), "--output", output(), "--catch-up");
    SqlRun.of(job, table).prints("k,v", "a,1", "b,");
    Files.writeString(input(), "c,3\n", APPEND);

    SqlRun.of(job, table, "--no-print").prints();

    assertThat(written("")).containsExactlyInAnyOrder("a,1", "b,", "c,3");
    SqlRun.of(job, table).fails(1, "Give --no-print again");
  }

  @Test
  void aRestoredJobWritesItsWholeResultIntoANewFolder() throws IOException {
    List<String> table = table("k,v\na,1\na,2\n");
    SqlRun.of(SUMS, table, "--state", state(), "--output", folder.resolve("old"), "--catch-up")
        .prints("k,total", "a,3");
    String backups = folder.resolve("backups").toString();
    String restored = folder.resolve("restored").toString();
    for (String[] command :
        List.of(
            new String[] {"backup", "--state", state().toString(), "--to", backups},
            new String[] {"restore", "--from", backups, "--state", restored})) {
      assertThat(
              JobConsole.named("apus")
                  .execute(
                      OutputStream.nullOutputStream(),
                      OutputStream.nullOutputStream(),
                      Map.of(),
                      command))
          .isZero();
    }
    Files.writeString(input(), "b,5\n", APPEND);

    SqlRun.of(SUMS, table, "--state", restored, "--output", output(), "--catch-up")
        .prints("k,total", "a,3", "b,5");

    assertThat(written("")).containsExactlyInAnyOrder("1,a,3", "1,b,5");
  }

  @Test
  void aWindowRejectsRowsWithoutATimeAndSaysWhichWereLate() throws IOException {
    String query =
        "SELECT window_start, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_start, window_end";

    SqlRun run =
        SqlRun.of(
            query,
            table("k,ts\na,60\nb,\nc,7200\nd,120\n"),
            "--time",
            "t.ts",
            "--time-format",
            "epoch-seconds",
            "--max-delay",
            "1m");

    run.prints("window_start,n", "1970-01-01T00:00:00Z,1", "1970-01-01T02:00:00Z,1");
    assertThat(run.err()).contains("1 rejected, 1 late", "--max-delay 118m", "ts is missing");
  }

  @Test
  void theTypesThatOptionsImplyHoldWhenTheJobIsContinued() throws IOException {
    List<String> table = table("k,v,ts,gone\na,1,1711893900,0\nb,2,1711893901,0\n");
    List<Object> job =
        List.of(
            SUMS,
            "--primary-key",
            "t.k",
            "--deleted",
            "t.GONE",
            "--time",
            "t.ts",
            "--state",
            state(),
            "--catch-up");
    SqlRun.of(job, table).prints("k,total", "a,1", "b,2");
    Files.writeString(input(), "a,,1711893902,1\nb,3,1711893903,no\n", APPEND);

    SqlRun.of(job, table).prints("k,total", "b,3");
  }

  @Test
  void aLaterFileChangesTheRowsOfAnEarlier() throws IOException {
    Path days = Files.createDirectory(folder.resolve("days"));
    Files.writeString(
        days.resolve("day9.csv"), "k,v,gone\n" + "a,1,no\n".repeat(50_000) + "b,1,no\nc,1,no\n");
    Files.writeString(days.resolve("day10.csv"), "k,v,gone\nb,2,no\nc,0,yes\n");
    List<Object> job =
        List.of(
            SUMS,
            "--table",
            "t=" + days,
            "--primary-key",
            "t.k",
            "--deleted",
            "t.gone",
            "--state",
            state(),
            "--catch-up");

    SqlRun.of(job).prints("k,total", "a,1", "b,2");

    Files.writeString(days.resolve("day11.csv"), "k,v,gone\na,4,no\n");
    Files.writeString(days.resolve("day10.csv"), "a,3,no\n".repeat(50_000), APPEND);

    SqlRun.of(job, "--parallelism", "3").prints("k,total", "a,4", "b,2");
  }

  @Test
  void rowsOfRotatedFilesComeBeforeThoseOfTheNewOne() throws IOException {
    Path logs = Files.createDirectory(folder.resolve("logs"));
    Path log = Files.writeString(logs.resolve("t.csv"), "k,v\nfirst,0\n");
    List<Object> job =
        List.of(
            SUMS, "--table", "t=" + logs, "--primary-key", "t.k", "--state", state(), "--catch-up");
    SqlRun.of(job).prints("k,total", "first,0");

    Files.move(Files.writeString(log, "a,1\nb,1\n", APPEND), logs.resolve("t.csv.2"));
    Files.writeString(logs.resolve("t.csv.1"), "k,v\na,2\nb,2\n");
    Files.writeString(log, "k,v\nb,3\n");

    SqlRun.of(job).prints("k,total", "a,2", "b,3", "first,0");
  }

  @Test
  void anErrorThatLeavesARowOutFailsACommandThatPrintsNothing() throws IOException {
    SqlRun.of(
            "SELECT k, 1 / SUM(v) AS share FROM t GROUP BY k",
            table("k,v\na,1\nb,0\n"),
            "--state",
            state(),
            "--output",
            output(),
            "--catch-up",
            "--no-print")
        .fails(1, "zero");
  }

  @Test
  void explainingShowsTheCopyThatIsKeptToBePrinted() throws IOException {
    List<Object> job = List.of("SELECT k FROM t", "--explain");

    assertThat(SqlRun.of(job, table("k\na\n")).out()).contains("copy", "without bound");
    assertThat(SqlRun.of(job, table("k\na\n"), "--no-print").out())
        .contains("read t")
        .doesNotContain("State");
  }

  @Test
  void explainingRunsNothingAndRemarksOnDoubtfulText() throws IOException {
    SqlRun run =
        SqlRun.of(
            "SELECT k, MAX(v), MAX(w) FROM t GROUP BY k",
            table("k,v,w\na,1,\nb,2,\nc,n/a,\n"),
            "--explain",
            "--state",
            state());

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("aggregate by k", "grows without bound");
    assertThat(run.err())
        .contains("t.v is text, since it has 'n/a'", "t.w is text, since it has no values");
    assertThat(state()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --table nameless                  | Give --table NAME=PATH
          --table T=other.csv               | more than one --table
          --type t.v=BLOB                   | 'BLOB' is no type
          --time u.v                        | The tables are: t.
          --primary-key t.k,id              | no column 'id'. Its columns are: k, v.
          --deleted t.v                     | Give --primary-key t.COL too.
          --topic u=clicks                  | Give --brokers.
          --output-table sums               | give both --database and --output-table
          --output-key k                    | Give --output-table or --output-topic.
          --output-table s --database jdbc:postgresql:db?password=x | $APUS_DATABASE_PASSWORD
          --output-table s --database jdbc:none --output-key z | Its columns are: k, total.
          --input t.csv                     | Unknown option
          """)
  void wrongUsageIsExplained(String options, String explanation) throws IOException {
    SqlRun.of(SUMS, table("k,v\na,1\n"), List.of(options.split(" ")))
        .fails(2, explanation, "apus sql --help");
  }

  private List<String> table(String csv) throws IOException {
    return List.of("--table", "t=" + Files.writeString(input(), csv));
  }

  /** The rows of all files, without their headers. */
  private List<String> written(String subfolder) throws IOException {
    List<String> rows = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(output().resolve(subfolder), "[!.]*.csv")) {
      for (Path file : files) {
        Files.readAllLines(file).stream().skip(1).forEach(rows::add);
      }
    }
    return rows;
  }

  private Path input() {
    return folder.resolve("t.csv");
  }

  private Path state() {
    return folder.resolve("state");
  }

  private Path output() {
    return folder.resolve("output");
  }
}
