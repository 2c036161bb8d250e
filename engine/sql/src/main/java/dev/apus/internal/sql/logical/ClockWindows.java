package dev.apus.internal.sql.logical;

import static java.util.stream.Collectors.toSet;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The windows over {@code PROCTIME()} that an aggregate groups by.
 *
 * @param rows what the windows are made of
 * @param end the key that has a window's end
 */
public record ClockWindows(Relation rows, Ref end, Grid grid) {
  /** A value, and the rows that it is computed from. */
  private record Definition(Expr value, Relation rows) {
    /** Follows a column down to where it is computed or read. */
    static Definition of(Expr value, Relation rows) {
      if (value instanceof Ref && rows instanceof Relation.Project project) {
        return of(value.replacing(project.definitions()), project.input());
      }
      return value instanceof Ref && rows instanceof Relation.Filter filter
          ? of(value, filter.input())
          : new Definition(value, rows);
    }
  }

  /** Empty if there are none, or if the aggregate makes any other use of that time. */
  public static Optional<ClockWindows> of(Relation.Grouped grouped) {
    Relation input = grouped.input();
    if (filterByClock(input)) {
      return Optional.empty();
    }
    List<Ref> clocked = grouped.uses().filter(column -> useClock(Set.of(column), input)).toList();
    if (clocked.size() == 1 && grouped.keys().containsAll(clocked)) {
      Definition end = Definition.of(clocked.get(0), input);
      return end.value instanceof Call edge
              && edge.is(Windowing.EDGE)
              && isClock(edge.operand(0), end.rows)
          ? Optional.of(new ClockWindows(input, clocked.get(0), Windowing.gridOf(edge)))
          : Optional.empty();
    }
    return clocked.isEmpty()
            && Windowing.mergeableUnder(grouped).orElse(null) instanceof Relation.Hop hop
            && isClock(hop.time(), hop.input())
        ? Optional.of(new ClockWindows(hop.input(), hop.end(), hop.grid()))
        : Optional.empty();
  }

  private static boolean isClock(Expr value, Relation rows) {
    return Definition.of(value, rows).value.is(Form.NOW);
  }

  /** A row that has passed such a filter may reach the aggregate in a window that would not. */
  private static boolean filterByClock(Relation rows) {
    if (rows instanceof Relation.Filter filter) {
      // Windows come with a test that their time is there, which holds at any time.
      List<Expr> tests = Lists.filter(filter.conditions(), test -> !isTestForValue(test));
      return useClock(tests, filter.input()) || filterByClock(filter.input());
    }
    return (rows instanceof Relation.Project || rows instanceof Relation.Hop)
        && filterByClock(((Relation.Unary) rows).input());
  }

  private static boolean isTestForValue(Expr test) {
    return test.refs().anyMatch(column -> test.equals(Exprs.isNotNull(column)))
        || test.equals(Exprs.isNotNull(Exprs.call(Form.NOW, SqlType.TIMESTAMP)));
  }

  private static boolean useClock(Collection<? extends Expr> values, Relation rows) {
    if (values.stream().flatMap(Expr::parts).anyMatch(part -> part.is(Form.NOW))) {
      return true;
    }
    Set<Ref> columns = values.stream().flatMap(Expr::refs).collect(toSet());
    if (rows instanceof Relation.Project project) {
      Map<Ref, Expr> definitions = project.definitions();
      return useClock(Lists.map(columns, column -> column.replacing(definitions)), project.input());
    }
    return (rows instanceof Relation.Filter || rows instanceof Relation.Hop)
        && useClock(columns, ((Relation.Unary) rows).input());
  }
}
