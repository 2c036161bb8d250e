package dev.apus.benchmarks;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import java.io.IOException;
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
      System.out.print(Options.usage());
      return OK;
    }
    Options options;
    try {
      options = Options.parse(arguments);
    } catch (IllegalArgumentException e) {
      System.err.printf("%s%n%n%s", e.getMessage(), Options.usage());
      return BAD_USAGE;
    }
    System.out.println(Scores.HEADER);
    int status = OK;
    for (Case benchmark : options.cases()) {
      if (!measureAndPrint(benchmark, options)) {
        status = RUN_FAILED;
      }
    }
    return status;
  }

  /**
   * The engines take turns, so that a drift in the machine's speed affects them alike. If a run
   * fails, the case has no rows and false is returned.
   */
  private static boolean measureAndPrint(Case benchmark, Options options)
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
          System.err.printf("%s: %s %s%n", title, Scores.format(figure), benchmark.unit());
          scores.add(contender, figure);
        } catch (IOException e) {
          System.err.printf("%s failed: %s.%n", title, e.getMessage());
          return false;
        }
      }
    }
    scores.rows().forEach(System.out::println);
    scores.ratios().forEach(System.err::println);
    return true;
  }
}
