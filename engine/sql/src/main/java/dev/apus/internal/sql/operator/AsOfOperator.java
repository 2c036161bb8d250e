package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;
import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.SourcePosition;
import dev.apus.internal.model.state.Timeline;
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
    if (context.inputs().get(RIGHT).isWeighted()) {
      context.onRun(
          run -> {
            changeVersions(OperatorContext.rowsOf(run, RIGHT));
            OperatorContext.rowsOf(run, LEFT).forEach(this::takeLeft);
          });
      return;
    }
    Timeline<SourcePosition> positions =
        context.step().register(Timeline.of("positions", Codec.ofRecord(SourcePosition.class)));
    context.onRow(LEFT, this::takeLeft);
    context.onRow(RIGHT, row -> addVersion(row, positions));
  }

  private void takeLeft(Tuple row) {
    lefts.add(row);
    give(row, row.get(time) == null ? null : versionAt(row.getLong(time)), row.weight);
  }

  /** Of two at one time, the later in its source holds, as in {@link TimedAsOfOperator}. */
  private void addVersion(Tuple row, Timeline<SourcePosition> positions) {
    long at = row.getLong(time);
    SourcePosition position = context.wiring().position();
    SourcePosition rival = positions.get(at);
    if (rival == null || rival.compareTo(position) <= 0) {
      positions.put(at, position);
      change(
          at,
          at,
          () -> {
            versions.between(at, at).forEach(versions::remove);
            versions.add(row);
          });
    }
  }

  private void changeVersions(List<Tuple> changes) {
    if (changes.isEmpty()) {
      return;
    }
    LongSummaryStatistics times =
        changes.stream().mapToLong(row -> row.getLong(time)).summaryStatistics();
    change(times.getMin(), times.getMax(), () -> changes.forEach(versions::add));
  }

  /** Changes versions between two times, and corrects the results. */
  private void change(long first, long last, Runnable change) {
    long until = versions.timeAfter(last);
    List<StoredRow> affected = lefts.between(first, until);
    long from = versions.timeBefore(first);
    NavigableMap<Long, Tuple> before = affected.isEmpty() ? new TreeMap<>() : byTime(from, until);
    change.run();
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

  /**
   * Changing rows have no order in a source, so of several with one time the last by value holds.
   */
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
