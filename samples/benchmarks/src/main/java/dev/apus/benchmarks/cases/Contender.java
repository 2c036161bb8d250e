package dev.apus.benchmarks.cases;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine or a library that cases can run on. */
public enum Contender {
  APUS,
  FLINK,
  JET,
  AWK,
  KAFKA_STREAMS,
  FASTCSV,

  /** A batch engine that keeps nothing, as the limit. */
  DUCKDB,
  /** No engine at all, as the limit. */
  LOOP;

  /** Those that run the general cases. */
  static final Set<Contender> ENGINES = Set.of(APUS, FLINK, JET);

  /** What Hazelcast asks to be given for its best speed. */
  private static final String JET_FLAGS =
      "--add-modules=java.se --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED"
          + " --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
          + " --add-opens=java.management/sun.management=ALL-UNNAMED"
          + " --add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED";

  private static final Pattern JANINO = Pattern.compile("(janino|commons-compiler)-[0-9.]+jar$");

  public List<String> jvmFlags() {
    return this == JET ? List.of(JET_FLAGS.split(" ")) : List.of();
  }

  /** Flink's planner can load only the Janino that it brings, so it does not get Calcite's. */
  public String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> this != FLINK || !JANINO.matcher(entry).find())
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Its name on the command line and in the table. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
