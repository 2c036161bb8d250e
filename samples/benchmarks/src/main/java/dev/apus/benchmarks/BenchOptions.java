package dev.apus.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Cases;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The command line. */
record BenchOptions(
    List<Case> cases,
    List<Contender> contenders,
    int rounds,
    Timing timing,
    List<String> jvmFlags,
    Optional<Path> chart,
    Optional<Path> savedTable) {

  private static final List<Contender> CONTENDERS = List.of(Contender.values());

  static String usage() {
    return """
        Usage: apus bench [CASE...] [OPTION...]

        Cases (all by default): %s
        The start of a name up to a hyphen, such as keyed, stands for all that have it.

          --engines LIST      engines to run, separated by commas (%s)
          --rounds N          runs of each case on each engine (3)
          --warmup SECONDS    time from the first output until measuring begins (5)
          --measure SECONDS   time that is measured (6)
          --jvm FLAG          a further flag for each run's JVM; may be repeated
          --chart FILE.svg    draws each case's ratio to the better peer
          --from FILE.csv     takes the figures from a table that was saved, and runs nothing
        """
        .formatted(names(Cases.all(), Case::name), names(CONTENDERS, Contender::label));
  }

  /**
   * Reads the arguments.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static BenchOptions parse(String... arguments) {
    List<String> caseNames = new ArrayList<>();
    Optional<Path> chart = Optional.empty();
    Optional<Path> savedTable = Optional.empty();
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
        case "--chart" -> chart = Optional.of(Path.of(valueOf(argument, rest)));
        case "--from" -> savedTable = Optional.of(Path.of(valueOf(argument, rest)));
        default -> {
          if (argument.startsWith("-")) {
            throw new IllegalArgumentException("There is no option " + argument + ".");
          }
          caseNames.add(argument);
        }
      }
    }
    return new BenchOptions(
        runnable(caseNames, contenders),
        contenders,
        rounds,
        new Timing(Duration.ofSeconds(warmUp), Duration.ofSeconds(measuring)),
        List.copyOf(jvmFlags),
        chart,
        savedTable);
  }

  static Case caseNamed(String name) {
    return find("case", name, Cases.all(), Case::name);
  }

  /** The chosen engines that a case runs on. */
  List<Contender> contendersFor(Case benchmark) {
    return contenders.stream().filter(benchmark.contenders()::contains).toList();
  }

  static boolean isInGroup(String caseName, String group) {
    return caseName.startsWith(group + "-");
  }

  /** Whether a saved row is of a chosen case and engine. */
  boolean covers(ResultLine row) {
    return cases.stream().map(Case::name).anyMatch(row.benchmark()::equals)
        && contenders.stream().map(Contender::label).anyMatch(row.engine()::equals);
  }

  /** A case that none of the engines runs is left out, but each name must leave some case. */
  private static List<Case> runnable(List<String> names, List<Contender> contenders) {
    Predicate<Case> runs =
        benchmark -> contenders.stream().anyMatch(benchmark.contenders()::contains);
    for (String name : names) {
      if (caseOrGroup(name).stream().noneMatch(runs)) {
        throw new IllegalArgumentException(
            "Case %s does not run on %s.".formatted(name, names(contenders, Contender::label)));
      }
    }
    Stream<Case> chosen =
        names.isEmpty()
            ? Cases.all().stream()
            : names.stream().flatMap(name -> caseOrGroup(name).stream());
    Set<String> seen = new HashSet<>();
    return chosen.filter(runs).filter(benchmark -> seen.add(benchmark.name())).toList();
  }

  /** A name that is both, such as {@code keyed-100k}, means the case. */
  private static List<Case> caseOrGroup(String name) {
    List<Case> group = Cases.all().stream().filter(each -> isInGroup(each.name(), name)).toList();
    boolean isCase = Cases.all().stream().map(Case::name).anyMatch(name::equals);
    return isCase || group.isEmpty() ? List.of(caseNamed(name)) : group;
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
