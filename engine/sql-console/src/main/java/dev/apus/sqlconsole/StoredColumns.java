package dev.apus.sqlconsole;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A table's columns as its job stores them: {@code "id" BIGINT, "device"."name" VARCHAR}. */
final class StoredColumns {
  private static final Pattern PART =
      Pattern.compile("\\G(?:\"(?<name>(?:[^\"]++|\"\")*+)\"\\.?| (?<type>[A-Z]+)(?:, |\\z))");

  private StoredColumns() {}

  static String write(Map<List<String>, ColumnType> columns) {
    return columns.entrySet().stream()
        .map(
            column ->
                column.getKey().stream()
                        .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                        .collect(Collectors.joining("."))
                    + " "
                    + column.getValue())
        .collect(Collectors.joining(", "));
  }

  /** The types by their columns' paths, in the columns' order. */
  static Map<List<String>, ColumnType> read(String text) {
    Map<List<String>, ColumnType> columns = new LinkedHashMap<>();
    List<String> path = new ArrayList<>();
    for (Matcher part = PART.matcher(text); part.find(); ) {
      if (part.group("name") != null) {
        path.add(part.group("name").replace("\"\"", "\""));
      } else {
        columns.put(List.copyOf(path), ColumnType.valueOf(part.group("type")));
        path.clear();
      }
    }
    return columns;
  }
}
