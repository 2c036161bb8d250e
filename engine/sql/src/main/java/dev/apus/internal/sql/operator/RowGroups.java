package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Numbers the groups of rows that agree in their first columns, and keeps one row of each. */
final class RowGroups {
  private static final int LEAST_PLACES = 64;
  private static final int PLACES_PER_GROUP = 2;

  private final int columns;
  private final List<Tuple> rows = new ArrayList<>();

  /** With open addressing: a group's hash, and below that its number plus one. */
  private long[] table = new long[LEAST_PLACES];

  RowGroups(int columns) {
    this.columns = columns;
  }

  int size() {
    return rows.size();
  }

  /** The number of a row's group. A new group gets the next, and keeps the row. */
  int numberOf(Tuple row) {
    int hash = row.hashOfFirst(columns) * 0x9E3779B9;
    int place = homeOf(hash);
    for (long entry = table[place]; entry != 0; entry = table[place]) {
      if (entry >> Integer.SIZE == hash && row.agreesInFirst(columns, rows.get((int) entry - 1))) {
        return (int) entry - 1;
      }
      place = (place + 1) & (table.length - 1);
    }
    rows.add(row);
    table[place] = (long) hash << Integer.SIZE | rows.size();
    if (rows.size() * PLACES_PER_GROUP > table.length) {
      grow();
    }
    return rows.size() - 1;
  }

  Tuple row(int group) {
    return rows.get(group);
  }

  /** The row must be of that group. */
  void setRow(int group, Tuple row) {
    rows.set(group, row);
  }

  List<Tuple> rows() {
    return rows;
  }

  void clear() {
    if (table.length > LEAST_PLACES && table.length > 8 * PLACES_PER_GROUP * rows.size()) {
      table = new long[table.length / 2];
    } else {
      Arrays.fill(table, 0);
    }
    rows.clear();
  }

  private void grow() {
    long[] old = table;
    table = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        int place = homeOf((int) (entry >> Integer.SIZE));
        while (table[place] != 0) {
          place = (place + 1) & (table.length - 1);
        }
        table[place] = entry;
      }
    }
  }

  private int homeOf(int hash) {
    return hash >>> Integer.numberOfLeadingZeros(table.length - 1);
  }
}
