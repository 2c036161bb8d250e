package dev.apus.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Cases;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** The command line. */
record Options(
    List<Case> cases,
    List<Contender> contenders,
    int rounds,
    Timing timing,
    List<String> jvmFlags) {

  private static final List<Contender> CONTENDERS = List.of(Contender.values());

  static String usage() {
    return """
        Usage: apus bench [CASE...] [OPTION...]

        Cases (all by default): %s

          --engines LIST      engines to run, separated by commas (%s)
          --rounds N          runs of each case on each engine (3)
          --warmup SECONDS    time from the first output until measuring begins (5)
          --measure SECONDS   time that is measured (6)
          --jvm FLAG          a further flag for each run's JVM; may be repeated
        """
        .formatted(names(Cases.all(), Case::name), names(CONTENDERS, Contender::label));
  }

  /**
   * Reads the arguments.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static Options parse(String... arguments) {
    List<Case> cases = new ArrayList<>();
    List<Contender> contenders = CONTENDERS;
    int rounds = 3;
    int warmUp = 5;
    int measuring = 6;
    List<String> jvmFlags = new ArrayList<>();
    for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      switch (argument) {
        case "--engines" -> contenders = contendersIn(valueOf(argument, rest));
        case "--rounds" -> rounds = positive(argument, rest);
        case "--warmup" -> warmUp = positive(argument, rest);
        case "--measure" -> measuring = positive(argument, rest);
        case "--jvm" -> jvmFlags.add(valueOf(argument, rest));
        default -> {
          if (argument.startsWith("-")) {
            throw new IllegalArgumentException("There is no option " + argument + ".");
          }
          cases.add(caseNamed(argument));
        }
      }
    }
    return new Options(
        runnable(cases, contenders),
        contenders,
        rounds,
        new Timing(Duration.ofSeconds(warmUp), Duration.ofSeconds(measuring)),
        List.copyOf(jvmFlags));
  }

  static Case caseNamed(String name) {
    return find("case", name, Cases.all(), Case::name);
  }

  /** The chosen engines that a case runs on. */
  List<Contender> contendersFor(Case benchmark) {
    return contenders.stream().filter(benchmark.contenders()::contains).toList();
  }

  /** A case that none of the engines runs is left out, unless it was asked for by name. */
  private static List<Case> runnable(List<Case> named, List<Contender> contenders) {
    List<Case> runnable =
        Cases.all().stream()
            .filter(benchmark -> contenders.stream().anyMatch(benchmark.contenders()::contains))
            .toList();
    for (Case benchmark : named) {
      if (runnable.stream().map(Case::name).noneMatch(benchmark.name()::equals)) {
        throw new IllegalArgumentException(
            "Case %s does not run on %s."
                .formatted(benchmark.name(), names(contenders, Contender::label)));
      }
    }
    return named.isEmpty() ? runnable : named.stream().distinct().toList();
  }

  private static List<Contender> contendersIn(String list) {
    return Arrays.stream(list.split(",", -1))
        .map(label -> find("engine", label, CONTENDERS, Contender::label))
        .distinct()
        .toList();
  }

  private static String valueOf(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value.");
    }
    return rest.next();
  }

  private static int positive(String option, Iterator<String> rest) {
    String value = valueOf(option, rest);
    if (!value.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "%s needs a whole number above 0, not '%s'.".formatted(option, value));
    }
    return Integer.parseInt(value);
  }

  private static <T> T find(String kind, String name, List<T> known, Function<T, String> nameOf) {
    for (T candidate : known) {
      if (nameOf.apply(candidate).equals(name)) {
        return candidate;
      }
    }
    throw new IllegalArgumentException(
        "There is no %s '%s'. Choose from %s.".formatted(kind, name, names(known, nameOf)));
  }

  private static <T> String names(List<T> items, Function<T, String> nameOf) {
    return items.stream().map(nameOf).collect(joining(", "));
  }
}
