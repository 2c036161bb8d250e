package dev.apus.benchmarks;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** {@code apus bench}: the table goes to standard output, and all else to standard error. */
public final class Main {
  private static final int OK = 0;
  private static final int RUN_FAILED = 1;
  private static final int BAD_USAGE = 2;

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    System.exit(execute(arguments));
  }

  private static int execute(String[] arguments) throws InterruptedException {
    if (List.of(arguments).contains("--help")) {
      System.out.print(BenchOptions.usage());
      return OK;
    }
    BenchOptions options;
    try {
      options = BenchOptions.parse(arguments);
    } catch (IllegalArgumentException e) {
      System.err.printf("%s%n%n%s", e.getMessage(), BenchOptions.usage());
      return BAD_USAGE;
    }
    List<ResultLine> table = new ArrayList<>();
    int status = OK;
    try {
      if (options.savedTable().isPresent()) {
        ResultLine.parseAll(Files.readAllLines(options.savedTable().get())).stream()
            .filter(options::covers)
            .forEach(table::add);
        System.out.println(ResultLine.HEADER);
        print(table);
      } else {
        System.out.println(ResultLine.HEADER);
        for (Case benchmark : options.cases()) {
          List<ResultLine> rows = measure(benchmark, options);
          print(rows);
          table.addAll(rows);
          status = rows.isEmpty() ? RUN_FAILED : status;
        }
      }
      summarize(Ratio.allIn(table), options);
    } catch (IOException e) {
      System.err.println("A file could not be read or written: " + e);
      return BAD_USAGE;
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      return BAD_USAGE;
    }
    return status;
  }

  private static void print(List<ResultLine> rows) {
    rows.stream().map(ResultLine::toCsv).forEach(System.out::println);
    Ratio.allIn(rows).stream().map(Ratio::describe).forEach(System.err::println);
  }

  private static void summarize(List<Ratio> ratios, BenchOptions options) throws IOException {
    for (String group : List.of("nexmark", "sql")) {
      Ratio.describeMean(group, ratios).ifPresent(System.err::println);
    }
    if (options.chart().isPresent()) {
      if (ratios.isEmpty()) {
        throw new IllegalArgumentException(
            "There is nothing to draw: no case has figures of both Apus and a peer.");
      }
      Files.writeString(options.chart().get(), Chart.toSvg(ratios));
    }
  }

  /**
   * The engines take turns, so that a drift in the machine's speed affects them alike. If a run
   * fails, the case has no rows.
   */
  private static List<ResultLine> measure(Case benchmark, BenchOptions options)
      throws InterruptedException {
    Scores scores = new Scores(benchmark);
    for (int round = 1; round <= options.rounds(); round++) {
      for (Contender contender : options.contendersFor(benchmark)) {
        String title =
            "%s on %s, round %d of %d"
                .formatted(benchmark.name(), contender.label(), round, options.rounds());
        try {
          Run run = new Run(benchmark, contender, options.timing());
          double figure = Fork.measure(run, options.jvmFlags());
          System.err.printf("%s: %s %s%n", title, ResultLine.format(figure), benchmark.unit());
          scores.add(contender, figure);
        } catch (IOException e) {
          System.err.printf("%s failed: %s.%n", title, e.getMessage());
          return List.of();
        }
      }
    }
    return scores.rows();
  }
}
