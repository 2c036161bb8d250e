package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import java.util.ArrayList;
import java.util.List;

/**
 * A row in state.
 *
 * @param key where it is in its {@link SortedRows}
 * @param matches in a join, the weight of all its partners
 */
record StoredRow(byte[] key, Tuple row, long weight, long matches) {
  /** Each row as often as it is there. */
  static List<Tuple> expanded(List<StoredRow> stored) {
    List<Tuple> rows = new ArrayList<>(stored.size());
    for (StoredRow each : stored) {
      for (long copy = 0; copy < each.weight; copy++) {
        rows.add(each.row);
      }
    }
    return rows;
  }
}
