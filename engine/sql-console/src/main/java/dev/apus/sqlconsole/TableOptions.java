package dev.apus.sqlconsole;

import dev.apus.console.JobSetup;
import dev.apus.console.TimeOptions;
import dev.apus.files.JsonMessages;
import dev.apus.files.TableFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The options that declare a query's tables. Each can be repeated. */
final class TableOptions {
  /** It is part of the names of steps and folders. */
  private static final String NAME = "([A-Za-z_]\\w{0,49})";

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      description = "A file or a folder of CSV, TSV or JSON Lines, as a table.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--topic",
      paramLabel = "NAME=TOPIC",
      description = "A Kafka topic of JSON, as a table.")
  private List<String> topics = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "NAME.COL=TYPE",
      description =
          "BIGINT, DECIMAL, DOUBLE, BOOLEAN, DATE, TIMESTAMP or VARCHAR. Default: as the first 20,000 rows show.")
  private List<String> types = new ArrayList<>();

  @Option(
      names = "--primary-key",
      paramLabel = "NAME.COL[,COL]",
      description = "A later row replaces the one with its key.")
  private List<String> primaryKeys = new ArrayList<>();

  @Option(
      names = "--deleted",
      paramLabel = "NAME.COL",
      description = "A row where this is true deletes the one with its key.")
  private List<String> deletions = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "NAME.COL",
      description = "The table's event time. A window's DESCRIPTOR implies it.")
  private List<String> eventTimes = new ArrayList<>();

  /** In the order of their names, which ignore case. */
  List<TableDeclaration> declarations(JobSetup setup, TimeOptions times, BrokerOptions brokers) {
    SortedMap<String, TableOrigin> origins = origins(setup, times, brokers);
    setup
        .pipeline()
        .pin(
            "the tables",
            origins.entrySet().stream()
                .map(table -> table.getKey() + "=" + table.getValue().identity())
                .collect(Collectors.joining(", ")));
    Map<String, Map<String, ColumnType>> typesByTable = typesOf(origins.keySet(), setup);
    Map<String, String> keys =
        columnsOf(primaryKeys, "--primary-key NAME.COL[,COL]", origins.keySet(), setup);
    Map<String, String> deleted =
        columnsOf(deletions, "--deleted NAME.COL", origins.keySet(), setup);
    Map<String, String> timed = columnsOf(eventTimes, "--time NAME.COL", origins.keySet(), setup);
    List<TableDeclaration> tables = new ArrayList<>();
    origins.forEach(
        (name, origin) -> {
          String key = keys.get(name);
          if (key == null && deleted.containsKey(name)) {
            throw setup.wrongUsage(
                "A row is deleted by its key. Give --primary-key %s.COL too.".formatted(name));
          }
          tables.add(
              new TableDeclaration(
                  name,
                  origin,
                  typesByTable.getOrDefault(name, Map.of()),
                  key == null ? List.of() : List.of(key.split(" *, *", -1)),
                  Optional.ofNullable(deleted.get(name)),
                  Optional.ofNullable(timed.get(name))));
        });
    return tables;
  }

  private SortedMap<String, TableOrigin> origins(
      JobSetup setup, TimeOptions times, BrokerOptions brokers) {
    SortedMap<String, TableOrigin> origins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String given : files) {
      Matcher table = parts(given, "=(.+)", "--table NAME=PATH", setup);
      Path path = Path.of(table.group(2));
      TableFiles plain = setup.tableFiles(path).zone(times.zone());
      putOnce(
          origins,
          table.group(1),
          new TableOrigin.InFiles(path, times.pattern().map(plain::timePattern).orElse(plain)),
          "--table",
          setup);
    }
    for (String given : topics) {
      Matcher table = parts(given, "=(.+)", "--topic NAME=TOPIC", setup);
      JsonMessages plain = JsonMessages.inZone(times.zone());
      JsonMessages json = times.pattern().map(plain::timePattern).orElse(plain);
      putOnce(
          origins,
          table.group(1),
          new JsonTopic(brokers.kafka(setup), table.group(2), json, setup.follows()),
          "--table or --topic",
          setup);
    }
    return origins;
  }

  private Map<String, Map<String, ColumnType>> typesOf(Set<String> tables, JobSetup setup) {
    Map<String, Map<String, ColumnType>> byTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String given : types) {
      Matcher typed = parts(given, "\\.(.+)=(.+)", "--type NAME.COL=TYPE", setup);
      ColumnType type =
          ColumnType.named(typed.group(3))
              .orElseThrow(
                  () ->
                      setup.wrongUsage(
                          "'%s' is no type of a column. Give one of %s."
                              .formatted(typed.group(3), List.of(ColumnType.values()))));
      byTable
          .computeIfAbsent(known(typed.group(1), tables, setup), table -> new LinkedHashMap<>())
          .put(typed.group(2), type);
    }
    return byTable;
  }

  private static Map<String, String> columnsOf(
      List<String> options, String form, Set<String> tables, JobSetup setup) {
    Map<String, String> byTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String given : options) {
      Matcher column = parts(given, "\\.(.+)", form, setup);
      putOnce(byTable, known(column.group(1), tables, setup), column.group(2), form, setup);
    }
    return byTable;
  }

  private static String known(String name, Set<String> tables, JobSetup setup) {
    if (!tables.contains(name)) {
      throw setup.wrongUsage(
          "There is no table '%s'. The tables are: %s.".formatted(name, String.join(", ", tables)));
    }
    return name;
  }

  private static <V> void putOnce(
      Map<String, V> byTable, String table, V value, String option, JobSetup setup) {
    if (byTable.put(table, value) != null) {
      throw setup.wrongUsage(
          "Table '%s' has more than one %s. Give it one.".formatted(table, option));
    }
  }

  /** The first group is the table's name. */
  private static Matcher parts(String given, String afterName, String form, JobSetup setup) {
    Matcher parts = Pattern.compile(NAME + afterName, Pattern.DOTALL).matcher(given);
    if (!parts.matches()) {
      throw setup.wrongUsage(
          "'%s' has the wrong form. Give %s, where NAME has up to 50 letters (A-Z), digits and underscores."
              .formatted(given, form));
    }
    return parts;
  }
}
