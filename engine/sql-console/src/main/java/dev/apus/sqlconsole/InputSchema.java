package dev.apus.sqlconsole;

import dev.apus.ApusException;
import dev.apus.console.JobSetup;
import dev.apus.files.ColumnGuess;
import dev.apus.sql.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's columns and their types: guessed by a new job, and from then on stored with it. */
final class InputSchema {
  private static final int SAMPLE_ROWS = 20_000;

  /** For a table that the query does not name, and whose types therefore do not matter. */
  private static final int GLANCE_ROWS = 10;

  /**
   * One column.
   *
   * @param path as the input has it
   * @param sqlPath the same, but for names that differ from an earlier one only in case
   */
  record Entry(List<String> path, List<String> sqlPath, ColumnType type, boolean isGuessed) {
    String name() {
      return String.join(".", sqlPath);
    }

    Column column() {
      return new Column(sqlPath, type.javaClass);
    }
  }

  private final TableDeclaration table;
  private final JobSetup setup;
  private final List<Entry> entries = new ArrayList<>();

  /** The path in SQL of each column, and of each object that has some. */
  private final Map<List<String>, List<String>> sqlPaths = new HashMap<>();

  private final Set<List<String>> takenInLowerCase = new HashSet<>();

  private InputSchema(TableDeclaration table, JobSetup setup) {
    this.table = table;
    this.setup = setup;
  }

  static InputSchema of(TableDeclaration table, String query, JobSetup setup) {
    InputSchema schema = new InputSchema(table, setup);
    String pin = "the columns of " + table.name();
    String stored = setup.storedPins().get(pin);
    if (stored == null) {
      schema.guess(query);
    } else {
      StoredColumns.read(stored).forEach(schema::add);
      schema.applyOptions(/* isStored= */ true);
    }
    Map<List<String>, ColumnType> types = new LinkedHashMap<>();
    schema.entries.forEach(entry -> types.put(entry.path, entry.type));
    setup.pipeline().pin(pin, StoredColumns.write(types));
    return schema;
  }

  List<Entry> entries() {
    return entries;
  }

  /** The column that an option names, in any case. */
  Entry named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                setup.wrongUsage(
                    "Table '%s' has no column '%s'. Its columns are: %s."
                        .formatted(table.name(), name, listed())));
  }

  /** The option that gives a column a type, as a shell takes it. */
  String typeOption(Entry column, String type) {
    String value = "%s.%s=%s".formatted(table.name(), harmless(column.name()), type);
    return "--type "
        + (value.matches("[\\w.=]+") ? value : "'" + value.replace("'", "'\\''") + "'");
  }

  private void guess(String query) {
    List<ColumnGuess> guesses =
        table.origin().guessColumns(mentions(query, table.name()) ? SAMPLE_ROWS : GLANCE_ROWS);
    guesses.forEach(guess -> add(guess.path(), ColumnType.of(guess.type())));
    applyOptions(/* isStored= */ false);
    if (entries.isEmpty()) {
      throw new ApusException(
          "Table '%s' has no rows that show its columns. Check where it is, wait for some, or name each column with --type %s.COL=TYPE."
              .formatted(table.name(), table.name()));
    }
    for (int i = 0; i < guesses.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.isGuessed
          && mentions(query, table.name())
          && mentions(query, entry.sqlPath.get(entry.sqlPath.size() - 1))) {
        remarkIfDoubtful(entry, guesses.get(i));
      }
    }
  }

  /** Text sorts and compares otherwise than numbers do, which would go unnoticed. */
  private void remarkIfDoubtful(Entry entry, ColumnGuess guess) {
    String subject = "Column %s.%s is text, since".formatted(table.name(), entry.name());
    if (!guess.hasValues()) {
      setup.remark(
          "%s it has no values so far. For another type, give %s."
              .formatted(subject, typeOption(entry, "TYPE")));
    }
    guess
        .oddValue()
        .ifPresent(
            value ->
                setup.remark(
                    "%s it has '%s'. If it should not be, give --missing for what means no value, --time-format for times, or %s."
                        .formatted(subject, value, typeOption(entry, "TYPE"))));
  }

  private void applyOptions(boolean isStored) {
    Map<String, ColumnType> given = new LinkedHashMap<>();
    table
        .types()
        .forEach(
            (name, type) -> {
              if (find(name).isEmpty() && !isStored) {
                declare(name, type);
              }
              given.put(named(name).name(), type);
            });
    table.time().ifPresent(name -> given.putIfAbsent(named(name).name(), ColumnType.TIMESTAMP));
    table.deleted().ifPresent(name -> given.putIfAbsent(named(name).name(), ColumnType.BOOLEAN));
    given.forEach(
        (name, type) -> {
          Entry old = named(name);
          if (isStored && old.type != type) {
            throw new ApusException(
                "This job was started with %s.%s as %s, and cannot continue with %s. Use another --state or --name, and another --output."
                    .formatted(table.name(), harmless(name), old.type, type));
          }
          entries.set(
              entries.indexOf(old), new Entry(old.path, old.sqlPath, type, /* isGuessed= */ false));
        });
  }

  /** A field of JSON may come later. In CSV, the job then says that the column is lacking. */
  private void declare(String name, ColumnType type) {
    if (!entries.isEmpty()) {
      setup.remark(
          "Table '%s' has shown no column '%s', so --type adds it. The others are: %s."
              .formatted(table.name(), name, listed()));
    }
    List<String> path = List.of(name.split("\\.", -1));
    boolean overlaps =
        sqlPaths.containsKey(path)
            || entries.stream().anyMatch(entry -> name.startsWith(entry.name() + "."));
    if (overlaps) {
      throw setup.wrongUsage(
          "'%s' would be both a value and an object. Give --type for a single value."
              .formatted(name));
    }
    add(path, type);
  }

  private void add(List<String> path, ColumnType type) {
    entries.add(new Entry(path, sqlPathOf(path), type, /* isGuessed= */ true));
  }

  /** Unquoted names ignore case, so of {@code a} and {@code A}, the second is {@code A_2}. */
  private List<String> sqlPathOf(List<String> path) {
    List<String> known = path.isEmpty() ? path : sqlPaths.get(path);
    if (known != null) {
      return known;
    }
    List<String> outer = sqlPathOf(path.subList(0, path.size() - 1));
    String name = path.get(path.size() - 1);
    for (int use = 1; ; use++) {
      String unique = use == 1 && !name.isEmpty() ? name : name + "_" + use;
      List<String> sqlPath = Stream.concat(outer.stream(), Stream.of(unique)).toList();
      if (takenInLowerCase.add(
          sqlPath.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList())) {
        sqlPaths.put(path, sqlPath);
        return sqlPath;
      }
    }
  }

  private Optional<Entry> find(String name) {
    return entries.stream().filter(entry -> entry.name().equalsIgnoreCase(name)).findFirst();
  }

  private String listed() {
    return harmless(entries.stream().map(Entry::name).collect(Collectors.joining(", ")));
  }

  private static String harmless(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  private static boolean mentions(String query, String name) {
    return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(query).find();
  }
}
