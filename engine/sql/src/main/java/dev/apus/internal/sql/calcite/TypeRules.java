package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.MathFunctions;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Unsupported;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** SQL's types as Calcite is to see them: PostgreSQL's, where the standard leaves a choice. */
final class TypeRules extends RelDataTypeSystemImpl {
  /** The scale that stands for a decimal with any number of digits. */
  static final int ANY_SCALE = MathFunctions.MAX_DIGITS;

  private static final int ANY_PRECISION = 2 * MathFunctions.MAX_DIGITS;
  static final int MICROSECOND_DIGITS = 6;
  private static final int INTERVAL_DIGITS = 9;

  static RelDataTypeFactory newFactory() {
    return new SqlTypeFactoryImpl(new TypeRules()) {
      @Override
      public Charset getDefaultCharset() {
        return StandardCharsets.UTF_8;
      }
    };
  }

  static SqlType sqlTypeOf(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
      return name.isYearMonth() ? SqlType.MONTHS : SqlType.INTERVAL;
    }
    return switch (name) {
      case BOOLEAN -> SqlType.BOOLEAN;
      case TINYINT, SMALLINT, INTEGER, BIGINT -> SqlType.BIGINT;
      case REAL, FLOAT, DOUBLE -> SqlType.DOUBLE;
      case DECIMAL -> SqlType.DECIMAL;
      case CHAR, VARCHAR, NULL, SYMBOL -> SqlType.TEXT;
      case DATE -> SqlType.DATE;
      case TIME -> SqlType.TIME;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> SqlType.TIMESTAMP;
      case ROW -> SqlType.ROW;
      default -> throw new Unsupported(name.getName(), "The type " + name + " is not supported.");
    };
  }

  static RelDataType relTypeOf(RelDataTypeFactory types, SqlType type) {
    return switch (type) {
      case TEXT -> types.createSqlType(SqlTypeName.VARCHAR);
      case INTERVAL -> interval(types, TimeUnit.DAY, TimeUnit.SECOND);
      case MONTHS -> interval(types, TimeUnit.YEAR, TimeUnit.MONTH);
      default -> types.createSqlType(SqlTypeName.valueOf(type.name()));
    };
  }

  /** How many bits a whole number of a type has, or 0 for another type. */
  static int bitsOf(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INTEGER -> Integer.SIZE;
      case BIGINT -> Long.SIZE;
      default -> 0;
    };
  }

  @Override
  public int getMaxPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> ANY_PRECISION;
      case TIME, TIMESTAMP -> MICROSECOND_DIGITS;
      default -> super.getMaxPrecision(name);
    };
  }

  @Override
  public int getDefaultPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL, TIME, TIMESTAMP -> getMaxPrecision(name);
      default ->
          SqlTypeName.INTERVAL_TYPES.contains(name)
              ? INTERVAL_DIGITS
              : super.getDefaultPrecision(name);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName name) {
    return name == SqlTypeName.DECIMAL ? ANY_SCALE : super.getMaxScale(name);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType term) {
    return widened(types, term, SqlTypeName.BIGINT);
  }

  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType term) {
    return widened(types, term, SqlTypeName.DOUBLE);
  }

  @Override
  public @Nullable RelDataType deriveDecimalPlusType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return decimalOf(types, a, b);
  }

  @Override
  public @Nullable RelDataType deriveDecimalMultiplyType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return decimalOf(types, a, b);
  }

  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return decimalOf(types, a, b);
  }

  @Override
  public @Nullable RelDataType deriveDecimalModType(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return decimalOf(types, a, b);
  }

  static RelDataType anyDecimal(RelDataTypeFactory types) {
    return types.createSqlType(SqlTypeName.DECIMAL, ANY_PRECISION, ANY_SCALE);
  }

  /** Whether a cast to a decimal type keeps all digits. */
  static boolean isAnyDecimal(RelDataType type) {
    return type.getPrecision() > MathFunctions.MAX_DIGITS;
  }

  private static RelDataType widened(
      RelDataTypeFactory types, RelDataType term, SqlTypeName ofWhole) {
    RelDataType wide =
        SqlTypeUtil.isDecimal(term)
            ? anyDecimal(types)
            : bitsOf(term) > 0 ? types.createSqlType(ofWhole) : term;
    return types.createTypeWithNullability(wide, term.isNullable());
  }

  private static @Nullable RelDataType decimalOf(
      RelDataTypeFactory types, RelDataType a, RelDataType b) {
    return SqlTypeUtil.isExactNumeric(a)
            && SqlTypeUtil.isExactNumeric(b)
            && (SqlTypeUtil.isDecimal(a) || SqlTypeUtil.isDecimal(b))
        ? anyDecimal(types)
        : null;
  }

  private static RelDataType interval(RelDataTypeFactory types, TimeUnit from, TimeUnit to) {
    return types.createSqlIntervalType(new SqlIntervalQualifier(from, to, SqlParserPos.ZERO));
  }
}
