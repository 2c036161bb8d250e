package dev.apus.sql.suites;

import java.util.ArrayList;
import java.util.List;

/** The named parts of a query, each in the words of Apus and in plain ones for DuckDB. */
final class WithClause {
  private final List<String> ours = new ArrayList<>();
  private final List<String> plain = new ArrayList<>();

  /** Adds a part, and gives its name. */
  String define(String ourText, String plainText) {
    String name = "w" + (ours.size() + 1);
    ours.add(name + " AS (" + ourText + ")");
    plain.add(name + " AS (" + plainText + ")");
    return name;
  }

  String ours(String query) {
    return before(query, ours);
  }

  String plain(String query) {
    return before(query, plain);
  }

  private static String before(String query, List<String> parts) {
    return parts.isEmpty() ? query : "WITH " + String.join(",\n", parts) + "\n" + query;
  }
}
