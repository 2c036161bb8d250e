package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bag of rows, and how it is made from others. */
public sealed interface Relation {
  List<Ref> columns();

  List<Relation> inputs();

  Relation withInputs(List<Relation> inputs);

  /** What it evaluates or reads itself. */
  Stream<? extends Expr> uses();

  default Relation mapInputs(UnaryOperator<Relation> rewrite) {
    return withInputs(Lists.map(inputs(), rewrite));
  }

  /** The columns that it takes from an enclosing query. */
  default Set<Ref> correlations() {
    Set<Ref> free = new LinkedHashSet<>();
    uses().flatMap(Expr::refs).forEach(free::add);
    inputs().forEach(input -> input.columns().forEach(free::remove));
    inputs().forEach(input -> free.addAll(input.correlations()));
    return free;
  }

  default Relation filter(List<Expr> conditions) {
    if (this instanceof Filter before) {
      return before.input.filter(Lists.concat(before.conditions, conditions));
    }
    Expr all = Exprs.and(conditions);
    return all.equals(Exprs.TRUE) ? this : new Filter(this, all.split(Form.AND));
  }

  /** The same rows with more columns. */
  default Relation extend(List<Ref> added, List<? extends Expr> values) {
    return added.isEmpty()
        ? this
        : new Project(this, Lists.concat(columns(), added), Lists.concat(columns(), values));
  }

  default Relation extend(Ref added, Expr value) {
    return extend(List.of(added), List.of(value));
  }

  default Relation join(JoinKind kind, Relation right, List<Expr> conditions) {
    return new Joined(kind, this, right, conditions, null);
  }

  default Relation group(List<Ref> keys, List<Measure> measures) {
    return new Grouped(this, keys, measures);
  }

  /** One without inputs. */
  sealed interface Base extends Relation {
    @Override
    default List<Relation> inputs() {
      return List.of();
    }

    @Override
    default Relation withInputs(List<Relation> inputs) {
      return this;
    }

    @Override
    default Stream<Expr> uses() {
      return Stream.empty();
    }
  }

  /** One with a single input. */
  sealed interface Unary extends Relation {
    Relation input();

    Relation over(Relation input);

    @Override
    default List<Relation> inputs() {
      return List.of(input());
    }

    @Override
    default Relation withInputs(List<Relation> inputs) {
      return over(inputs.get(0));
    }
  }

  /**
   * Some columns of a table.
   *
   * @param fields the index of each in the table
   * @param isHistory whether it gives every record, also those that later ones replace or delete
   */
  record Scan(TableSchema table, List<Ref> columns, List<Integer> fields, boolean isHistory)
      implements Base {}

  record Literals(List<Ref> columns, List<List<Literal>> rows) implements Base {}

  record Project(Relation input, List<Ref> columns, List<Expr> values) implements Unary {
    @Override
    public Relation over(Relation other) {
      return new Project(other, columns, values);
    }

    @Override
    public Stream<Expr> uses() {
      return values.stream();
    }

    public Map<Ref, Expr> definitions() {
      Map<Ref, Expr> all = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        all.put(columns.get(i), values.get(i));
      }
      return all;
    }
  }

  /** The conditions are tried in their order, so one may guard the next. */
  record Filter(Relation input, List<Expr> conditions) implements Unary {
    @Override
    public List<Ref> columns() {
      return input.columns();
    }

    @Override
    public Relation over(Relation other) {
      return new Filter(other, conditions);
    }

    @Override
    public Stream<Expr> uses() {
      return conditions.stream();
    }
  }

  /** Without keys, it has one row even if its input has none. */
  record Grouped(Relation input, List<Ref> keys, List<Measure> measures) implements Unary {
    @Override
    public List<Ref> columns() {
      return Lists.concat(keys, Lists.map(measures, Measure::result));
    }

    @Override
    public Relation over(Relation other) {
      return new Grouped(other, keys, measures);
    }

    @Override
    public Stream<Ref> uses() {
      return Stream.concat(keys.stream(), measures.stream().flatMap(Measure::uses));
    }
  }

  /** Window functions that share a partition and an order, each with its frame. */
  record Over(Relation input, List<Ref> partition, List<Ordering> order, List<Framed> measures)
      implements Unary {
    public record Framed(Measure measure, Extent extent) {}

    @Override
    public List<Ref> columns() {
      return Lists.concat(input.columns(), Lists.map(measures, framed -> framed.measure.result()));
    }

    @Override
    public Relation over(Relation other) {
      return new Over(other, partition, order, measures);
    }

    @Override
    public Stream<Ref> uses() {
      return Stream.concat(
          Lists.concat(partition, Lists.map(order, Ordering::column)).stream(),
          measures.stream().flatMap(framed -> framed.measure.uses()));
    }
  }

  /** Each row once for every window that holds its time. */
  record Hop(Relation input, Ref time, Grid grid, Ref end) implements Unary {
    @Override
    public List<Ref> columns() {
      return Lists.append(input.columns(), end);
    }

    @Override
    public Relation over(Relation other) {
      return new Hop(other, time, grid, end);
    }

    @Override
    public Stream<Ref> uses() {
      return Stream.of(time);
    }
  }

  /** Each row with the bounds of its session. The gap is in microseconds. */
  record Session(Relation input, List<Ref> partition, Ref time, long gap, Ref start, Ref end)
      implements Unary {
    @Override
    public List<Ref> columns() {
      return Lists.concat(input.columns(), List.of(start, end));
    }

    @Override
    public Relation over(Relation other) {
      return new Session(other, partition, time, gap, start, end);
    }

    @Override
    public Stream<Ref> uses() {
      return Lists.append(partition, time).stream();
    }
  }

  /** Each of the inputs defines these same columns. */
  record Union(List<Relation> inputs, List<Ref> columns) implements Relation {
    @Override
    public Relation withInputs(List<Relation> others) {
      return new Union(others, columns);
    }

    @Override
    public Stream<Expr> uses() {
      return Stream.empty();
    }
  }

  /** The mark is the column that {@link JoinKind#MARK} adds. */
  record Joined(
      JoinKind kind, Relation left, Relation right, List<Expr> conditions, @Nullable Ref mark)
      implements Relation {
    @Override
    public List<Ref> columns() {
      List<Ref> added = kind.givesPairs() ? right.columns() : Stream.ofNullable(mark).toList();
      return Lists.concat(left.columns(), added);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(left, right);
    }

    @Override
    public Relation withInputs(List<Relation> inputs) {
      return new Joined(kind, inputs.get(0), inputs.get(1), conditions, mark);
    }

    @Override
    public Stream<Expr> uses() {
      return conditions.stream();
    }
  }

  /**
   * Each left row with the right row of its keys that holds for it, if that passes the conditions,
   * and otherwise with nulls.
   *
   * @param version null for a look-up, which takes the row as it is when the left one comes
   * @param found whether there was such a row
   */
  record AsOf(
      Relation left,
      Relation right,
      List<Equality> keys,
      @Nullable Version version,
      List<Expr> conditions,
      List<Ref> rowKey,
      Ref found)
      implements Relation {
    /** The right row with the greatest time up to the left one's holds, unless it is a delete. */
    public record Version(Expr leftTime, Expr rightTime, Expr isDelete) {}

    @Override
    public List<Ref> columns() {
      return Lists.append(Lists.concat(left.columns(), right.columns()), found);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(left, right);
    }

    @Override
    public Relation withInputs(List<Relation> inputs) {
      return new AsOf(inputs.get(0), inputs.get(1), keys, version, conditions, rowKey, found);
    }

    @Override
    public Stream<Expr> uses() {
      return Stream.of(
              conditions.stream(),
              rowKey.stream().map(Expr.class::cast),
              keys.stream().flatMap(key -> Stream.of(key.left(), key.right())),
              Stream.ofNullable(version)
                  .flatMap(own -> Stream.of(own.leftTime, own.rightTime, own.isDelete)))
          .flatMap(Function.identity());
    }
  }

  /** The answers, except that a key which its owner still has never goes without a row. */
  record Steady(Relation owner, Relation answers, List<Ref> key) implements Relation {
    @Override
    public List<Ref> columns() {
      return answers.columns();
    }

    @Override
    public List<Relation> inputs() {
      return List.of(owner, answers);
    }

    @Override
    public Relation withInputs(List<Relation> inputs) {
      return new Steady(inputs.get(0), inputs.get(1), key);
    }

    @Override
    public Stream<Ref> uses() {
      return key.stream();
    }
  }
}
