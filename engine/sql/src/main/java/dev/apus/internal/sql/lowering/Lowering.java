package dev.apus.internal.sql.lowering;

import static java.util.stream.Collectors.joining;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Refs;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Feed;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.PlanStep;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lowers a relation to steps. Where its input only grows and is in time, they free their state. */
public final class Lowering {
  final Refs refs;
  private final Steps steps = new Steps();

  /** The event time of each table that has one. */
  private final Map<String, Integer> times;

  public Lowering(Refs refs, Map<String, Integer> times) {
    this.refs = refs;
    this.times = times;
  }

  /** Adds the steps for a relation, and returns its rows with these values. */
  public Feed result(Relation relation, List<Expr> values) {
    return lower(relation).seal(values);
  }

  public List<PlanStep> steps() {
    return steps.all();
  }

  Flow lower(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      return scan.isHistory() || scan.table().key().isEmpty()
          ? scan(scan, times.getOrDefault(scan.table().name(), -1))
          : latest(scan);
    } else if (relation instanceof Relation.Literals literals) {
      return literals(literals);
    } else if (relation instanceof Relation.Project project) {
      return lower(project.input()).define(project.columns(), project.values());
    } else if (relation instanceof Relation.Filter filter) {
      return new OverLowering(this)
          .top(filter)
          .orElseGet(() -> lower(filter.input()))
          .filter(filter.conditions());
    } else if (relation instanceof Relation.Union union) {
      return Flow.union(Lists.map(union.inputs(), this::lower), union.columns());
    } else if (relation instanceof Relation.Grouped grouped) {
      return new GroupLowering(this, grouped).lower();
    } else if (relation instanceof Relation.Over over) {
      return new OverLowering(this).over(over);
    } else if (relation instanceof Relation.Joined join) {
      return new JoinLowering(this).join(join);
    } else if (relation instanceof Relation.AsOf join) {
      return new JoinLowering(this).asOf(join);
    } else if (relation instanceof Relation.Steady steady) {
      return new JoinLowering(this).steady(steady);
    } else if (relation instanceof Relation.Hop hop) {
      return hop(hop, lower(hop.input()));
    }
    Relation.Session session = (Relation.Session) relation;
    return sessions(session, lower(session.input()));
  }

  /** Adds a keyed step, whose outputs a program begins. */
  Flow add(
      Operator operator,
      List<? extends Expr> keys,
      List<Keyed> inputs,
      boolean changes,
      ProgramBuilder program) {
    int step = steps.add(operator, Steps.by(keys), Lists.map(inputs, Keyed::feed), changes);
    return new Flow(steps, step, program);
  }

  /** Adds a step without state to each branch of an input. A supplier begins its outputs. */
  Flow addToEach(Operator operator, Keyed input, Supplier<ProgramBuilder> program) {
    Function<Feed.Port, Integer> stepAfter =
        port -> steps.add(operator, "", List.of(new Feed(List.of(port), input.layout())), false);
    return Flow.union(
        Lists.map(
            input.feed().ports(), port -> new Flow(steps, stepAfter.apply(port), program.get())),
        List.of());
  }

  Flow hop(Relation.Hop hop, Flow rows) {
    return hop(rows, hop.input().columns(), hop.time(), hop.grid(), hop.end());
  }

  /** Some columns of each row, once for every window that holds the time among them. */
  Flow hop(Flow rows, List<Ref> columns, Ref time, Grid grid, Ref end) {
    Feed input = rows.seal(columns);
    Operator operator = new Operator.Hop(columns.indexOf(time), grid);
    ProgramBuilder program =
        new ProgramBuilder(List.of(Program.Argument.of(input.layout())))
            .bind(0, 0, columns)
            .bind(Program.NUMBER, end);
    Flow copies = new Flow(steps, steps.add(operator, "", List.of(input), rows.changes()), program);
    columns.forEach(column -> rows.bound(column).ifPresent(own -> copies.bounded(column, own)));
    rows.bound(time).ifPresent(own -> copies.bounded(end, own.ofWindows(grid)));
    return copies;
  }

  Flow sessions(Relation.Session session, Flow rows) {
    Keyed input =
        rows.sealKeyed(session.partition(), List.of(session.time()), session.input().columns());
    Optional<EventTime> time =
        rows.bound(session.time()).map(bound -> new EventTime(input.keys(), bound.lag()));
    ProgramBuilder program =
        new ProgramBuilder(
            List.of(
                Program.Argument.of(input.layout()),
                Program.Argument.of(Operator.Sessions.BOUNDS)));
    input.bind(program, 0).bind(1, 0, List.of(session.start(), session.end()));
    Operator operator = new Operator.Sessions(input.keys(), session.gap(), time);
    Flow result = add(operator, session.partition(), List.of(input), time.isEmpty(), program);
    rows.bound(session.time()).ifPresent(own -> result.bounded(session.end(), own.ofWindows(null)));
    return result;
  }

  private Flow scan(Relation.Scan scan, int timeField) {
    TableSchema table = scan.table();
    List<TableSchema.Attribute> read = Lists.map(scan.fields(), table.columns()::get);
    int time = table.changes() ? -1 : scan.fields().indexOf(timeField);
    List<Slot> slots =
        IntStream.range(0, read.size())
            .mapToObj(i -> new Slot(read.get(i).type(), read.get(i).isNullable() && i != time))
            .toList();
    RowLayout layout = new RowLayout(slots, /* isWeighted= */ false);
    Operator operator =
        new Operator.Scan(table.name(), Lists.map(read, TableSchema.Attribute::path), layout, time);
    String subject =
        read.stream().map(TableSchema.Attribute::name).collect(joining(", ", "(", ")"));
    Flow rows =
        new Flow(
            steps,
            steps.add(operator, subject, List.of(), table.changes()),
            new ProgramBuilder(List.of(Program.Argument.of(layout))).bind(0, 0, scan.columns()));
    return time < 0 ? rows : rows.bounded(scan.columns().get(time), Flow.TimeBound.EXACT);
  }

  /** A table with a primary key is the history of its rows, and a step that keeps the last. */
  private Flow latest(Relation.Scan scan) {
    TableSchema table = scan.table();
    List<Integer> deleted = table.deleted().stream().boxed().toList();
    List<Integer> fields = Lists.union(scan.fields(), Lists.concat(table.key(), deleted));
    List<Ref> columns = new ArrayList<>(scan.columns());
    for (int field : fields.subList(columns.size(), fields.size())) {
      TableSchema.Attribute column = table.columns().get(field);
      columns.add(refs.create(column.type(), column.name()));
    }
    Function<Integer, Ref> columnOf = field -> columns.get(fields.indexOf(field));
    List<Expr> key = Lists.map(table.key(), field -> Exprs.canonical(columnOf.apply(field)));
    Expr isDelete =
        deleted.isEmpty()
            ? Exprs.FALSE
            : Exprs.coalesce(columnOf.apply(deleted.get(0)), Exprs.FALSE);
    // The table's time means nothing here, and a delete need not have one.
    Keyed input =
        scan(new Relation.Scan(table, columns, fields, /* isHistory= */ true), -1)
            .sealKeyed(key, List.of(isDelete), scan.columns());
    return add(new Operator.Latest(input.keys()), key, List.of(input), true, input.program());
  }

  private Flow literals(Relation.Literals literals) {
    List<Ref> columns = literals.columns();
    List<Slot> slots =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    new Slot(
                        columns.get(i).type(),
                        literals.rows().stream().anyMatch(row -> row.get(i).value() == null)))
            .toList();
    RowLayout layout = new RowLayout(slots, /* isWeighted= */ false);
    List<List<Optional<String>>> rows =
        Lists.map(
            literals.rows(),
            row -> Lists.map(row, each -> Optional.ofNullable(each.value()).map(Object::toString)));
    return new Flow(
        steps,
        steps.add(new Operator.Literals(layout, rows), "", List.of(), /* changes= */ false),
        new ProgramBuilder(List.of(Program.Argument.of(layout))).bind(0, 0, columns));
  }
}
