package dev.apus.internal.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Unsupported;
import dev.apus.internal.sql.logical.Windowing;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlWindowTableFunction;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Converts {@code TUMBLE}, {@code HOP} and {@code SESSION}. A row with no time is in no window. */
record WindowTables(RelationConverter converter) {
  private static final long MAX_WINDOWS_PER_ROW = 10_000;
  private static final long MAX_LENGTH = 365 * 10_000 * TimeFunctions.DAY;

  Converted convert(TableFunctionScan scan) {
    RexCall call = (RexCall) scan.getCall();
    String name = call.getOperator().getName();
    if (!(call.getOperator() instanceof SqlWindowTableFunction)) {
      throw Unsupported.construct(name);
    }
    Converted input = converter.convert(scan.getInput(0));
    Scope scope = new Scope(converter, input);
    List<List<Expr>> descriptors = new ArrayList<>();
    List<Long> lengths = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (operand.isA(SqlKind.DESCRIPTOR)) {
        descriptors.add(
            Lists.map(((RexCall) operand).getOperands(), each -> fieldOf(each, scan, input)));
      } else if (SqlTypeUtil.isInterval(operand.getType())) {
        lengths.add(lengthOf(scope.convert(operand), name));
      }
    }
    Ref time = scope.column(descriptors.get(0).get(0), "");
    converter.implyEventTime(time);
    List<Ref> partition =
        descriptors.size() > 1 ? Lists.map(descriptors.get(1), scope::key) : List.of();
    Relation rows = scope.relation().filter(List.of(Exprs.isNotNull(time)));
    Ref end = converter.newWindowEnd();
    long first = positive(lengths.get(0), name);
    if (name.equals("SESSION")) {
      Ref start = converter.refs.create(SqlType.TIMESTAMP, "window_start");
      return with(
          input, new Relation.Session(rows, partition, time, first, start, end), start, end);
    }
    if (name.equals("TUMBLE")) {
      Expr edge = Windowing.end(time, first, lengths.size() > 1 ? lengths.get(1) : 0);
      return with(input, rows.extend(end, edge), Exprs.shifted(end, -first), end);
    }
    Grid grid =
        new Grid(first, positive(lengths.get(1), name), lengths.size() > 2 ? lengths.get(2) : 0);
    if (grid.size() / grid.slide() > MAX_WINDOWS_PER_ROW) {
      throw new Unsupported(
          name,
          "A row may be in at most " + MAX_WINDOWS_PER_ROW + " windows. Give a longer slide.");
    }
    return with(
        input, new Relation.Hop(rows, time, grid, end), Exprs.shifted(end, -grid.size()), end);
  }

  private static Converted with(Converted input, Relation rows, Expr start, Ref end) {
    return new Converted(rows, Lists.concat(input.fields(), List.of(start, end)));
  }

  private static Expr fieldOf(RexNode column, TableFunctionScan scan, Converted input) {
    if (column instanceof RexInputRef field) {
      return input.fields().get(field.getIndex());
    }
    String name = requireNonNull(RexLiteral.stringValue(column));
    return input
        .fields()
        .get(requireNonNull(scan.getInput(0).getRowType().getField(name, false, false)).getIndex());
  }

  private static long lengthOf(Expr interval, String function) {
    if (interval instanceof Literal literal
        && literal.value() instanceof Long micros
        && interval.type() == SqlType.INTERVAL
        && micros % TimeFunctions.MILLISECOND == 0
        && Math.abs(micros) <= MAX_LENGTH) {
      return micros;
    }
    throw new Unsupported(
        function,
        "The intervals of "
            + function
            + " must be constants of whole milliseconds, up to 10,000 years. For months, group by FLOOR(t TO MONTH).");
  }

  private static long positive(long length, String function) {
    if (length <= 0) {
      throw new Unsupported(
          function, "The size, slide or gap of " + function + " must be more than 0.");
    }
    return length;
  }
}
