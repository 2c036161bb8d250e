package dev.apus.internal.sql.operator;

import dev.apus.internal.model.graph.Reducer;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.ArrayList;
import java.util.List;

/** See {@link Operator.PartialTopN}. */
public final class PartialTopOperator implements Reducer {
  private final RowGroups groups;
  private final List<List<Tuple>> tops = new ArrayList<>();
  private final RowOrder order;
  private final int limit;
  private final RowCollector out;
  private int rows;

  public PartialTopOperator(Operator.PartialTopN top, RowLayout layout, RowCollector out) {
    this.out = out;
    groups = new RowGroups(top.columns());
    order = RowOrder.total(layout, top.order());
    limit = top.limit();
  }

  @Override
  public int add(Object record) {
    Tuple row = (Tuple) record;
    int group = groups.numberOf(row);
    if (group == tops.size()) {
      tops.add(new ArrayList<>(1));
    }
    List<Tuple> top = tops.get(group);
    int place = top.size();
    while (place > 0 && order.compare(row, top.get(place - 1)) < 0) {
      place--;
    }
    if (place < limit) {
      if (top.size() == limit) {
        top.remove(limit - 1);
      } else {
        rows++;
      }
      top.add(place, row);
      groups.setRow(group, top.get(0));
    }
    return group;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public void emit(int group) {
    for (Tuple row : tops.get(group)) {
      out.emit(row, null, 0, 1);
    }
  }

  @Override
  public void clear() {
    groups.clear();
    tops.clear();
    rows = 0;
  }
}
