package dev.apus.internal.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the planner knows of windows in time. */
public final class Windowing {
  /** The function that gives the end of a tumbling window. */
  public static final String EDGE = "nextEdge";

  private Windowing() {}

  public static Expr end(Expr time, long size, long offset) {
    return Exprs.call(EDGE, SqlType.TIMESTAMP, time, Exprs.number(size), Exprs.number(offset));
  }

  /** The windows of a call that {@link #end} has made. */
  public static Grid gridOf(Call end) {
    long size = (Long) requireNonNull(((Literal) end.operand(1)).value());
    return new Grid(size, size, (Long) requireNonNull(((Literal) end.operand(2)).value()));
  }

  /**
   * Finds the hopping windows or sessions whose bounds an aggregate only groups by. It can then
   * merge partial results, and need not be sent a row for each window or wait for a session's end.
   */
  public static Optional<Relation.Unary> mergeableUnder(Relation.Grouped grouped) {
    List<Expr> used = new ArrayList<>();
    grouped.measures().forEach(measure -> measure.uses().forEach(used::add));
    Relation below = grouped.input();
    for (; below instanceof Relation.Project project; below = project.input()) {
      project.definitions().entrySet().stream()
          .filter(column -> !column.getKey().equals(column.getValue()))
          .forEach(column -> used.add(column.getValue()));
    }
    List<Ref> keys = grouped.keys();
    if (grouped.measures().stream().anyMatch(Measure::isDistinct)) {
      return Optional.empty();
    }
    if (below instanceof Relation.Hop hop && keys.contains(hop.end()) && !used(used, hop.end())) {
      return Optional.of(hop);
    }
    if (below instanceof Relation.Session session
        && !used(used, session.start())
        && !used(used, session.end())) {
      Set<Ref> others = new HashSet<>(keys);
      boolean hasBound = others.removeAll(List.of(session.start(), session.end()));
      return hasBound && others.equals(Set.copyOf(session.partition()))
          ? Optional.of(session)
          : Optional.empty();
    }
    return Optional.empty();
  }

  /** The projections between an aggregate and its windows, from the lowest. */
  public static List<Relation.Project> projectionsUnder(Relation.Grouped grouped) {
    List<Relation.Project> all = new ArrayList<>();
    for (Relation below = grouped.input();
        below instanceof Relation.Project project;
        below = project.input()) {
      all.add(0, project);
    }
    return all;
  }

  private static boolean used(List<Expr> values, Ref column) {
    return values.stream().flatMap(Expr::refs).anyMatch(column::equals);
  }
}
