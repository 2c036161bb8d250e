package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** The dialect: standard SQL with what PostgreSQL adds, and calls that are left for us to make. */
final class SqlRules extends SqlAbstractConformance implements SqlRexConvertletTable {
  static final SqlRules INSTANCE = new SqlRules();

  /** Calcite would spell these out with other operators, and round or fail differently. */
  private static final Set<SqlKind> KEPT =
      EnumSet.of(
          SqlKind.AVG,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM,
          SqlKind.TIMESTAMP_DIFF);

  private SqlRules() {}

  /** One that leaves casts of constants to us, as it does all others. */
  static RexBuilder newRexBuilder(RelDataTypeFactory types) {
    return new RexBuilder(types) {
      @Override
      public RexNode makeCast(
          SqlParserPos position,
          RelDataType type,
          RexNode value,
          boolean matchNullability,
          boolean isSafe,
          RexLiteral format) {
        if (isSafe || !format.isNull()) {
          throw new Unsupported("CAST", "Only a plain CAST is supported.");
        }
        return value instanceof RexLiteral literal
                && !literal.isNull()
                && !SqlTypeUtil.equalSansNullability(value.getType(), type)
            ? makeAbstractCast(position, type, value, false)
            : super.makeCast(position, type, value, matchNullability, false, format);
      }
    };
  }

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    return KEPT.contains(call.getKind()) || call.getOperator().equals(SqlStdOperatorTable.SQRT)
        ? SqlRules::asItIs
        : StandardConvertletTable.INSTANCE.get(call);
  }

  @Override
  public boolean isGroupByAlias() {
    return true;
  }

  @Override
  public boolean isGroupByOrdinal() {
    return true;
  }

  @Override
  public boolean isBangEqualAllowed() {
    return true;
  }

  @Override
  public boolean isPercentRemainderAllowed() {
    return true;
  }

  @Override
  public boolean isOffsetLimitAllowed() {
    return true;
  }

  @Override
  public boolean allowNiladicParentheses() {
    return true;
  }

  @Override
  public boolean allowExtendedTrim() {
    return true;
  }

  @Override
  public boolean allowPluralTimeUnits() {
    return true;
  }

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  private static RexNode asItIs(SqlRexContext context, SqlCall call) {
    RexBuilder builder = context.getRexBuilder();
    List<RexNode> operands =
        Lists.map(
            call.getOperandList(),
            operand ->
                operand instanceof SqlIntervalQualifier unit
                    ? builder.makeFlag(unit.getStartUnit())
                    : context.convertExpression(operand));
    return builder.makeCall(
        context.getValidator().getValidatedNodeType(call), call.getOperator(), operands);
  }
}
