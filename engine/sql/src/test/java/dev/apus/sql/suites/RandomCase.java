package dev.apus.sql.suites;

import static java.util.stream.Collectors.joining;

import dev.apus.sql.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A random query, with its tables and DuckDB's answer.
 *
 * @param plainText the same query for DuckDB
 */
record RandomCase(String text, String plainText, List<InputTable> tables, List<Row> answer) {
  private static final int MOST_ROWS = 400;
  private static final int LONGEST_TEXT = 2500;

  /** Draws until a case is small, and mostly until its answer has rows. */
  static RandomCase of(Dice dice, boolean isTimed, DuckDb reference) throws SQLException {
    List<InputTable> tables = new ArrayList<>(RandomTables.of(dice, isTimed));
    if (isTimed) {
      tables.addAll(RandomTables.temporal(dice));
    }
    load(reference, tables);
    while (true) {
      WithClause with = new WithClause();
      String query = isTimed ? timedQuery(dice, with) : plainQuery(dice, with);
      if (with.ours(query).length() <= LONGEST_TEXT) {
        List<Row> answer = reference.answer(with.plain(query));
        if (answer.size() <= MOST_ROWS && (!answer.isEmpty() || dice.oneIn(5))) {
          return new RandomCase(with.ours(query), with.plain(query), tables, answer);
        }
      }
    }
  }

  static void load(DuckDb reference, List<InputTable> tables) throws SQLException {
    for (InputTable table : tables) {
      if (table.name().equals("v")) {
        reference.load("history", table.columns(), table.records());
      } else {
        reference.load(table);
      }
    }
  }

  private static String plainQuery(Dice dice, WithClause with) {
    List<RandomQueries.Relation> tables =
        Stream.of("t1", "t2", "t3")
            .map(name -> new RandomQueries.Relation(name, RandomQueries.TABLE))
            .toList();
    return new RandomQueries(dice, with, tables).query(dice.pick(List.of(1, 1, 2, 2, 3)));
  }

  private static String timedQuery(Dice dice, WithClause with) {
    RandomQueries.Relation timed =
        new RandomTimeQueries(dice, with).relation(dice.pick(List.of(0, 0, 1, 1, 2)));
    return dice.oneIn(4)
        ? new RandomQueries(dice, with, List.of(timed)).query(dice.below(2))
        : "SELECT * FROM " + timed.text();
  }

  @Override
  public String toString() {
    String data =
        tables.stream()
            .filter(table -> Pattern.compile("\\b" + table.name() + "\\b").matcher(text).find())
            .map(InputTable::toString)
            .collect(joining("\n"));
    return text + (plainText.equals(text) ? "" : "\nFor DuckDB:\n" + plainText) + "\n" + data;
  }
}
