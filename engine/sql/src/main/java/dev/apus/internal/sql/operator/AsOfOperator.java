package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;
import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.physical.Operator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An as-of join that keeps both its sides, and corrects its results when versions change. */
final class AsOfOperator {
  private final OperatorContext context;
  private final int time;
  private final JoinRules rules;
  private final SortedRows lefts;
  private final SortedRows versions;

  AsOfOperator(OperatorContext context, Operator.AsOf join) {
    this.context = context;
    time = join.keys();
    rules = new JoinRules(context, JoinKind.LEFT, List.of(), join.condition());
    lefts = SortedRows.byTime(context, LEFT, time);
    versions = SortedRows.byTime(context, RIGHT, time);
  }

  void setUp() {
    context.onRun(
        run -> {
          changeVersions(OperatorContext.rowsOf(run, RIGHT));
          for (Tuple row : OperatorContext.rowsOf(run, LEFT)) {
            lefts.add(row);
            give(row, row.get(time) == null ? null : versionAt(row.getLong(time)), row.weight);
          }
        });
  }

  private void changeVersions(List<Tuple> changes) {
    if (changes.isEmpty()) {
      return;
    }
    LongSummaryStatistics times =
        changes.stream().mapToLong(row -> row.getLong(time)).summaryStatistics();
    long until = versions.timeAfter(times.getMax());
    List<StoredRow> affected = lefts.between(times.getMin(), until);
    long from = versions.timeBefore(times.getMin());
    NavigableMap<Long, Tuple> before = affected.isEmpty() ? new TreeMap<>() : byTime(from, until);
    changes.forEach(versions::add);
    NavigableMap<Long, Tuple> after = affected.isEmpty() ? before : byTime(from, until);
    for (StoredRow left : affected) {
      Tuple was = valueOf(before.floorEntry(left.row().getLong(time)));
      Tuple is = valueOf(after.floorEntry(left.row().getLong(time)));
      if (!Objects.equals(was, is)) {
        give(left.row(), was, -left.weight());
        give(left.row(), is, left.weight());
      }
    }
  }

  private @Nullable Tuple versionAt(long at) {
    long latest = versions.timeBefore(at == Long.MAX_VALUE ? at : at + 1);
    return valueOf(byTime(latest, at).lastEntry());
  }

  /** Of several versions with one time, the last in their order holds. */
  private NavigableMap<Long, Tuple> byTime(long from, long to) {
    NavigableMap<Long, Tuple> found = new TreeMap<>();
    for (StoredRow version : versions.between(from, to)) {
      if (version.weight() > 0) {
        found.put(version.row().getLong(time), version.row());
      }
    }
    return found;
  }

  private void give(Tuple row, @Nullable Tuple version, long weight) {
    boolean isThere = version != null && !Boolean.TRUE.equals(version.get(time + 1));
    if (!isThere || !rules.pair(LEFT, row, requireNonNull(version), weight)) {
      rules.judge(LEFT, row, /* hasPartner= */ false, weight);
    }
  }

  private static @Nullable Tuple valueOf(Map.@Nullable Entry<Long, Tuple> entry) {
    return entry == null ? null : entry.getValue();
  }
}
