package dev.apus.sql.suites;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.ApusException;
import dev.apus.Table;
import dev.apus.sql.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs sqllogictest's select1 to select5: by default a sample, which {@code -Dapus.seed} varies.
 *
 * <ul>
 *   <li>{@code -Dapus.slt.share=1} runs all queries, and 0.1 a tenth of each file's.
 *   <li>{@code -Dapus.slt.files=select1,select4} chooses the files.
 *   <li>{@code -Dapus.slt.line=94} runs the query whose record starts on that line.
 * </ul>
 */
class SqlLogicTest {
  private static final String FILES = "select1,select2,select3,select4,select5";
  private static final String SAMPLE = "0.012";

  private enum Verdict {
    PASSED,
    REFUSED,
    WRONG
  }

  @Test
  void readsAllQueries() {
    assertThat(
            Arrays.stream(FILES.split(","))
                .mapToInt(file -> LogicScript.queriesOf(file).size())
                .sum())
        .isEqualTo(8884);
  }

  @Test
  @Timeout(value = 4, unit = TimeUnit.HOURS)
  void nearlyAllPassAndNoneIsWrong() {
    List<Verdict> all = new ArrayList<>();
    for (String file : System.getProperty("apus.slt.files", FILES).split(",", -1)) {
      List<Verdict> verdicts = chosenFrom(file).stream().map(SqlLogicTest::judge).toList();
      printCounts(file, verdicts);
      all.addAll(verdicts);
    }
    printCounts("sqllogictest", all);

    assertThat(all).as("The queries that were chosen").isNotEmpty();
    assertThat(Collections.frequency(all, Verdict.WRONG)).as("Wrong answers").isZero();
    assertThat(100.0 * Collections.frequency(all, Verdict.PASSED) / all.size())
        .as("The percentage that passed")
        .isGreaterThanOrEqualTo(95);
  }

  private static List<LogicQuery> chosenFrom(String file) {
    List<LogicQuery> queries = new ArrayList<>(LogicScript.queriesOf(file));
    Integer line = Integer.getInteger("apus.slt.line");
    if (line != null) {
      return queries.stream().filter(query -> query.line() == line).toList();
    }
    double share = Double.parseDouble(System.getProperty("apus.slt.share", SAMPLE));
    Collections.shuffle(queries, new Random(Long.getLong("apus.seed", 0)));
    return queries.stream()
        .limit((long) Math.ceil(share * queries.size()))
        .sorted(Comparator.comparingInt(LogicQuery::line))
        .toList();
  }

  private static Verdict judge(LogicQuery test) {
    boolean isBuilt = false;
    try {
      QueryPipeline built = new QueryPipeline(test.text(), test.tables());
      Table<Row, Long> counts = built.query.toRowCounts();
      isBuilt = true;
      try (QueryRun run = new QueryRun(built, counts, QueryRun.CHEAP)) {
        return test.differenceOf(run.sendAll().finish())
            .map(difference -> report(Verdict.WRONG, test, difference))
            .orElse(Verdict.PASSED);
      }
    } catch (ApusException e) {
      return report(isBuilt ? Verdict.WRONG : Verdict.REFUSED, test, describe(e));
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return report(Verdict.WRONG, test, describe(e));
    }
  }

  private static String describe(Throwable failure) {
    String origin =
        Arrays.stream(failure.getStackTrace())
            .limit(3)
            .map(frame -> "\n  at " + frame)
            .collect(joining());
    Throwable cause = failure.getCause();
    return failure + (cause == null ? origin : "\nCaused by " + describe(cause));
  }

  private static Verdict report(Verdict verdict, LogicQuery test, String reason) {
    System.out.printf(
        "%s %s:%d%n%s%n%s%n%n", verdict, test.file(), test.line(), test.text(), reason);
    return verdict;
  }

  private static void printCounts(String name, List<Verdict> verdicts) {
    System.out.printf(
        "%s: %d passed, %d refused, %d wrong%n",
        name,
        Collections.frequency(verdicts, Verdict.PASSED),
        Collections.frequency(verdicts, Verdict.REFUSED),
        Collections.frequency(verdicts, Verdict.WRONG));
  }
}
