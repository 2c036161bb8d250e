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
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.implicit.TypeCoercion;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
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

  /** A cast that the query has. Those that Calcite adds must never cut a value. */
  static final SqlOperator WRITTEN_CAST = new SqlSpecialOperator("CAST", SqlKind.OTHER_FUNCTION);

  private SqlRules() {}

  /** Text that meets another type becomes that type, where Calcite would make both text. */
  static TypeCoercion newCoercion(RelDataTypeFactory types, SqlValidator validator) {
    return new TypeCoercionImpl(types, validator) {
      @Override
      public @Nullable RelDataType getWiderTypeForTwo(
          @Nullable RelDataType a, @Nullable RelDataType b, boolean promotesToText) {
        if (a == null
            || b == null
            || SqlTypeUtil.isNull(a)
            || SqlTypeUtil.isNull(b)
            || SqlTypeUtil.isCharacter(a) == SqlTypeUtil.isCharacter(b)) {
          return super.getWiderTypeForTwo(a, b, promotesToText);
        }
        return types.createTypeWithNullability(
            SqlTypeUtil.isCharacter(a) ? b : a, a.isNullable() || b.isNullable());
      }
    };
  }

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
    if (call.getKind() == SqlKind.CAST
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlDataTypeSpec type
        && !type.getTypeNameSpec().getParserPos().equals(SqlParserPos.ZERO)
        && !SqlUtil.isNullLiteral(call.operand(0), false)) {
      return (context, cast) ->
          context
              .getRexBuilder()
              .makeCall(
                  context.getValidator().getValidatedNodeType(cast),
                  WRITTEN_CAST,
                  List.of(context.convertExpression(cast.operand(0))));
    }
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
