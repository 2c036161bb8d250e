package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;

import dev.apus.sql.Column;
import dev.apus.sql.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a file of sqllogictest, in which all statements come before the first query. */
final class LogicScript {
  private static final Pattern CREATE =
      Pattern.compile("CREATE TABLE (\\w+)\\((.*)\\)", Pattern.DOTALL);
  private static final Pattern INSERT =
      Pattern.compile("INSERT INTO (\\w+)(?:\\((.*)\\))? VALUES\\((.*)\\)");
  private static final Pattern WORD = Pattern.compile("\\w+");

  private final String file;
  private final Map<String, InputTable> tables = new HashMap<>();
  private final List<LogicQuery> queries = new ArrayList<>();

  private LogicScript(String file) {
    this.file = file;
  }

  /** The queries of a file such as {@code select1}. */
  static List<LogicQuery> queriesOf(String file) {
    LogicScript script = new LogicScript(file);
    List<String> lines = Resources.text("test/" + file + ".test").lines().toList();
    int start = 0;
    for (int end = 0; end <= lines.size(); end++) {
      if (end == lines.size() || lines.get(end).isEmpty()) {
        if (end > start) {
          script.read(start + 1, lines.subList(start, end));
        }
        start = end + 1;
      }
    }
    return script.queries;
  }

  private void read(int line, List<String> block) {
    String[] head = block.get(0).split(" ", -1);
    switch (head[0]) {
      case "statement" -> execute(String.join("\n", block.subList(1, block.size())));
      case "query" -> {
        int rule = block.indexOf("----");
        String text = String.join("\n", block.subList(1, rule));
        List<String> answer = block.subList(rule + 1, block.size());
        queries.add(new LogicQuery(file, line, text, tablesIn(text), head[1], head[2], answer));
      }
      // The form of each answer shows whether it is hashed.
      case "hash-threshold" -> {}
      default -> throw new IllegalArgumentException(file + ":" + line + " has " + block);
    }
  }

  private void execute(String statement) {
    Matcher create = CREATE.matcher(statement);
    Matcher insert = INSERT.matcher(statement);
    if (create.matches()) {
      tables.put(create.group(1), InputTable.of(create.group(1), create.group(2)));
    } else if (insert.matches()) {
      insert(requireNonNull(tables.get(insert.group(1))), insert.group(2), insert.group(3));
    } else if (!statement.startsWith("CREATE INDEX")) {
      throw new IllegalArgumentException(file + " has " + statement);
    }
  }

  private void insert(InputTable table, @Nullable String named, String literals) {
    List<String> all = table.columns().stream().map(Column::name).toList();
    List<String> names = named == null ? all : List.of(named.split(","));
    String[] given = literals.split(",", -1);
    @Nullable Object[] values = new Object[all.size()];
    for (int i = 0; i < given.length; i++) {
      values[all.indexOf(names.get(i))] = valueOf(given[i]);
    }
    List<Row> rows = new ArrayList<>(table.records());
    rows.add(Row.of(values));
    tables.put(table.name(), table.with(rows));
  }

  private static @Nullable Object valueOf(String literal) {
    if (literal.equals("NULL")) {
      return null;
    }
    return literal.startsWith("'")
        ? literal.substring(1, literal.length() - 1)
        : Long.valueOf(literal);
  }

  private List<InputTable> tablesIn(String query) {
    return WORD.matcher(query)
        .results()
        .map(word -> word.group())
        .distinct()
        .flatMap(word -> Stream.ofNullable(tables.get(word)))
        .toList();
  }
}
