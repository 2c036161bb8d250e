package dev.apus.internal.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Ordering;
import dev.apus.internal.sql.logical.Refs;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Converts Calcite's algebra to ours, in which there are no subqueries. */
final class RelationConverter {
  /** A column of a table. */
  private record Provenance(TableSchema table, int field) {}

  /** The row of an enclosing query. */
  private record Enclosing(RelDataType type, List<Expr> fields) {}

  final Refs refs = new Refs();
  final RexBuilder rexBuilder;
  final FunctionTable functions;

  /** The event time of each table that is read and has one. */
  final Map<String, Integer> times = new HashMap<>();

  private final Map<CorrelationId, Enclosing> correlations = new HashMap<>();
  private final Map<Ref, Provenance> provenance = new HashMap<>();
  private final Set<Ref> windowEnds = new HashSet<>();
  private final Set<Expr> processingTimes = new HashSet<>();

  RelationConverter(RexBuilder rexBuilder, FunctionTable functions) {
    this.rexBuilder = rexBuilder;
    this.functions = functions;
  }

  Converted convert(RelNode node) {
    if (node instanceof TableScan scan) {
      return scan(requireNonNull(scan.getTable().unwrap(CatalogTable.class)));
    } else if (node instanceof Values values) {
      return values(values);
    } else if (node instanceof Project project) {
      return project(project);
    } else if (node instanceof Filter filter) {
      Converted input = convert(filter.getInput());
      bind(filter.getVariablesSet(), filter.getRowType(), input.fields());
      return filter(input, filter.getCondition());
    } else if (node instanceof Aggregate aggregate) {
      return new Groupings(this, aggregate).convert();
    } else if (node instanceof Join join) {
      return new Joins(this).join(join);
    } else if (node instanceof Correlate join) {
      return new Joins(this).correlate(join);
    } else if (node instanceof SetOp operation) {
      return SetOperations.convert(this, operation);
    } else if (node instanceof Sort sort) {
      return limit(sort);
    } else if (node instanceof TableFunctionScan windows) {
      return new WindowTables(this).convert(windows);
    } else if (node instanceof Snapshot) {
      throw new Unsupported(
          "SYSTEM_TIME", "FOR SYSTEM_TIME AS OF needs a column of the table before the JOIN.");
    }
    throw Unsupported.construct(
        node instanceof Uncollect
            ? "UNNEST"
            : node instanceof Match
                ? "MATCH_RECOGNIZE"
                : node instanceof Sample
                    ? "TABLESAMPLE"
                    : node instanceof RepeatUnion ? "RECURSIVE" : node.getRelTypeName());
  }

  /** The conditions without a subquery go first, so that subqueries are asked for fewer values. */
  Converted filter(Converted input, RexNode condition) {
    Relation rows = input.relation();
    Map<Boolean, List<RexNode>> parts =
        RelOptUtil.conjunctions(condition).stream()
            .collect(Collectors.partitioningBy(part -> RexUtil.SubQueryFinder.find(part) != null));
    for (boolean haveSubqueries : List.of(false, true)) {
      Scope scope = new Scope(this, new Converted(rows, input.fields()));
      requireNonNull(parts.get(haveSubqueries)).forEach(scope::require);
      rows = scope.relation();
    }
    return new Converted(rows, input.fields());
  }

  void bind(Set<CorrelationId> variables, RelDataType type, List<Expr> fields) {
    variables.forEach(variable -> correlations.put(variable, new Enclosing(type, fields)));
  }

  /**
   * Calcite numbers the fields of a whole {@code FROM}, which a join's input must be the start of.
   */
  Expr fieldOf(RexCorrelVariable variable, RelDataTypeField field) {
    Enclosing row = correlations.get(variable.id);
    if (row == null
        || field.getIndex() >= row.fields.size()
        || row.fields.size() > variable.getType().getFieldCount()
        || (row.fields.size() < variable.getType().getFieldCount()
            && !row.type.getFieldNames().get(field.getIndex()).equals(field.getName()))) {
      throw new Unsupported(
          field.getName(),
          "This column of the enclosing query cannot be used here. Select it in a WITH first.");
    }
    return row.fields.get(field.getIndex());
  }

  /** Makes a column its table's event time, unless that has one. */
  void implyEventTime(Ref column) {
    Provenance origin = provenance.get(column);
    if (origin != null && origin.table.mayBeTimed()) {
      times.putIfAbsent(origin.table.name(), origin.field);
    }
  }

  Ref newWindowEnd() {
    Ref end = refs.create(SqlType.TIMESTAMP, "window_end");
    windowEnds.add(end);
    return end;
  }

  boolean isWindowEnd(Ref column) {
    return windowEnds.contains(column);
  }

  void noteDefinition(Ref column, Expr value) {
    if (isProcessingTime(value)) {
      processingTimes.add(column);
    }
  }

  boolean isProcessingTime(Expr value) {
    return value.is(Form.NOW) || processingTimes.contains(value);
  }

  static boolean nullsFirst(RelFieldCollation key) {
    return key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
        ? key.direction.isDescending()
        : key.nullDirection == RelFieldCollation.NullDirection.FIRST;
  }

  private Converted scan(CatalogTable table) {
    TableSchema schema = table.schema;
    List<Ref> columns =
        Lists.map(schema.columns(), column -> refs.create(column.type(), column.name()));
    List<Integer> indexes = IntStream.range(0, columns.size()).boxed().toList();
    indexes.forEach(index -> provenance.put(columns.get(index), new Provenance(schema, index)));
    schema.time().ifPresent(field -> times.put(schema.name(), field));
    return new Converted(
        new Relation.Scan(schema, columns, indexes, /* isHistory= */ false),
        table.<Expr>fields(
            columns::get, (row, fields) -> new Call(Scope.ROW, fields, SqlType.ROW)));
  }

  private Converted values(Values values) {
    List<Ref> columns =
        Lists.map(
            values.getRowType().getFieldList(),
            field -> refs.create(TypeRules.sqlTypeOf(field.getType()), field.getName()));
    List<List<Literal>> rows =
        Lists.map(
            values.getTuples(),
            row ->
                Lists.zip(
                    columns,
                    row,
                    (column, value) ->
                        (Literal) Coercions.to(column.type(), Calls.literal(value))));
    return new Converted(new Relation.Literals(columns, rows), List.copyOf(columns));
  }

  private Converted project(Project project) {
    Converted input = convert(project.getInput());
    bind(project.getVariablesSet(), project.getInput().getRowType(), input.fields());
    Scope scope = new Scope(this, input);
    List<Expr> values = Lists.map(project.getProjects(), scope::convert);
    scope.rewrite(rows -> rows);
    List<Expr> fields = Lists.zip(values, project.getRowType().getFieldNames(), scope::field);
    return new Converted(scope.relation(), fields);
  }

  /** An order matters only to a limit, and to whoever shows the result. */
  private Converted limit(Sort sort) {
    Converted input = convert(sort.getInput());
    if (sort.offset == null && sort.fetch == null) {
      return input;
    }
    Scope scope = new Scope(this, input);
    List<Ordering> order =
        Lists.map(
            sort.getCollation().getFieldCollations(),
            key ->
                new Ordering(
                    scope.key(input.fields().get(key.getFieldIndex())),
                    key.direction.isDescending(),
                    nullsFirst(key)));
    Ref number = refs.create(SqlType.BIGINT);
    Expr skipped =
        sort.offset == null
            ? Exprs.number(0)
            : Coercions.to(SqlType.BIGINT, scope.convert(sort.offset));
    List<Expr> conditions = new ArrayList<>(List.of(Exprs.less(skipped, number)));
    if (sort.fetch != null) {
      Expr count = Coercions.to(SqlType.BIGINT, scope.convert(sort.fetch));
      Expr room = Exprs.call("minus", SqlType.BIGINT, Exprs.number(Long.MAX_VALUE), skipped);
      Expr last =
          Exprs.call(
              Exprs.PLUS,
              SqlType.BIGINT,
              skipped,
              Exprs.less(room, count).equals(Exprs.TRUE) ? room : count);
      conditions.add(Exprs.not(Exprs.less(last, number)));
    }
    return new Converted(
        WindowCalls.numbered(scope.relation(), List.of(), order, number).filter(conditions),
        input.fields());
  }
}
