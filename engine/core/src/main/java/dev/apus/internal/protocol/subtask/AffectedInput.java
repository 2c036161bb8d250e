package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.Affected;
import dev.apus.codec.Schema;
import dev.apus.connector.SourceContext;
import dev.apus.internal.execution.state.StateText;
import dev.apus.internal.sharding.Positions;
import dev.apus.internal.sharding.Rows;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Collects what a replay by changed code is given, and keeps it where the outcome differs. */
final class AffectedInput {
  private final SubtaskSpec spec;
  private final List<Affected> ofUnit = new ArrayList<>();
  private final Set<Affected> unwritten = new LinkedHashSet<>();
  private long unnamedOfUnit;
  private long unnamed;

  AffectedInput(SubtaskSpec spec) {
    this.spec = spec;
  }

  void addKey(byte[] key) {
    Schema keys = requireNonNull(spec.stage().head().keys()).schema();
    ofUnit.add(new Affected.Key(spec.stage().name(), StateText.ofKey(keys, key)));
  }

  /** The offsets are empty if none of the recorded ones can be read any more. */
  void addRead(String partition, LongSummaryStatistics offsets, int recorded) {
    if (offsets.getCount() > 0) {
      String label = SourceContext.labelOf(partition);
      ofUnit.add(
          new Affected.Records(spec.stage().name(), label, offsets.getMin(), offsets.getMax()));
    }
    addUnnamed(recorded - offsets.getCount());
  }

  void addRows(Rows rows) {
    Positions positions = rows.positions();
    if (positions == null) {
      addUnnamed(rows.size());
      return;
    }
    Map<String, LongSummaryStatistics> offsets = new TreeMap<>();
    for (int row = 0; row < rows.size(); row++) {
      offsets
          .computeIfAbsent(positions.partition(row), unused -> new LongSummaryStatistics())
          .accept(positions.offsets()[row]);
    }
    LongSummaryStatistics ofTimers = offsets.remove("");
    addUnnamed(ofTimers == null ? 0 : ofTimers.getCount());
    offsets.forEach((partition, range) -> addRead(partition, range, 0));
  }

  /** A relay keeps no record to compare with, so all that a changed one is sent again counts. */
  void endUnit(boolean differs) {
    if (differs || spec.waiver().feedsChangedRelay()) {
      unwritten.addAll(ofUnit);
      unnamed += unnamedOfUnit;
    }
    unnamedOfUnit = 0;
    ofUnit.clear();
  }

  /** For the next record, which is the first that could let the replay's input go. */
  List<Affected> take() {
    if (unnamed > 0) {
      unwritten.add(new Affected.Unnamed(spec.stage().name(), spec.subtask(), unnamed));
      unnamed = 0;
    }
    if (unwritten.isEmpty()) {
      return List.of();
    }
    List<Affected> all = List.copyOf(unwritten);
    unwritten.clear();
    return all;
  }

  private void addUnnamed(long count) {
    unnamedOfUnit += Math.max(0, count);
  }
}
