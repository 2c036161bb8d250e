package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.util.ArrayList;
import java.util.List;

/** The rows of one side of a join, under the current key. */
sealed interface JoinSide {
  List<StoredRow> all();

  /** Adds rows, each with the weight of its partners. */
  void add(List<Tuple> added, long[] matches);

  /** As {@link #add}, and then {@link #all}. */
  default List<StoredRow> addAndRead(List<Tuple> added, long[] matches) {
    add(added, matches);
    return all();
  }

  void setMatches(StoredRow row, long matches);

  /** A run's changes as they are best applied. */
  List<Tuple> prepare(List<Tuple> changes);

  static JoinSide of(OperatorContext context, int side, JoinRules rules) {
    String name = OperatorContext.INPUTS.get(side);
    return context.inputs().get(side).isWeighted() || rules.tracks(side) || !rules.shows(side)
        ? new Searched(new SortedRows(context, name, side, List.of()), context.tuples(side))
        : new Appending(context.step().register(States.list(name, context.tuples(side))));
  }

  /** For rows that never have to be found again. */
  record Appending(ListState<Tuple> rows) implements JoinSide {
    private static final byte[] NO_KEY = {};

    @Override
    public List<StoredRow> all() {
      List<StoredRow> all = new ArrayList<>(rows.size());
      if (!rows.isEmpty()) {
        rows.get().forEach(row -> all.add(new StoredRow(NO_KEY, row, 1, 0)));
      }
      return all;
    }

    @Override
    public void add(List<Tuple> added, long[] matches) {
      rows.addAll(added);
    }

    /** Those that are at hand need not be decoded. */
    @Override
    public List<StoredRow> addAndRead(List<Tuple> added, long[] matches) {
      List<StoredRow> all = all();
      added.forEach(row -> all.add(new StoredRow(NO_KEY, row, 1, 0)));
      add(added, matches);
      return all;
    }

    @Override
    public void setMatches(StoredRow row, long matches) {
      throw new IllegalStateException("Its matches are not kept");
    }

    @Override
    public List<Tuple> prepare(List<Tuple> changes) {
      return changes;
    }
  }

  /** Equal rows are stored once. */
  record Searched(SortedRows rows, TupleClass tuples) implements JoinSide {
    @Override
    public List<StoredRow> all() {
      return rows.all();
    }

    @Override
    public void add(List<Tuple> added, long[] matches) {
      for (int i = 0; i < added.size(); i++) {
        rows.add(added.get(i), matches[i]);
      }
    }

    @Override
    public void setMatches(StoredRow row, long matches) {
      rows.setMatches(row, matches);
    }

    @Override
    public List<Tuple> prepare(List<Tuple> changes) {
      return FewRows.consolidated(changes, tuples);
    }
  }
}
