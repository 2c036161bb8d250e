package dev.apus.internal.sql.calcite;

import static dev.apus.internal.sql.function.SqlType.BIGINT;
import static dev.apus.internal.sql.function.SqlType.BOOLEAN;
import static dev.apus.internal.sql.function.SqlType.DOUBLE;
import static dev.apus.internal.sql.function.SqlType.PATTERN;
import static dev.apus.internal.sql.function.SqlType.TEXT;
import static dev.apus.internal.sql.function.SqlType.TIMESTAMP;
import static dev.apus.internal.sql.function.SqlType.TIME_PATTERN;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Signature;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlMinMaxAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlOperatorTables;

/**
 * The functions with fixed types, by their names in SQL. Calcite is told of those that it lacks.
 */
final class FunctionTable {
  /** Stands in for OCTET_LENGTH, which Calcite has only for bytes. */
  private static final String BYTE_LENGTH = "BYTE_LENGTH";

  /** Calcite's standard table has these. */
  private static final Map<String, Signature> STANDARD = standard();

  private static final Map<String, Signature> FURTHER = further();

  private final Map<String, Signature> own = new HashMap<>();

  FunctionTable(Collection<Signature> registered) {
    for (Signature function : registered) {
      own.put(
          function.name().toUpperCase(Locale.ROOT),
          new Signature(
              Form.USER + function.name(),
              function.parameters(),
              function.required(),
              function.result()));
    }
  }

  /** Whether a name is taken by one of Apus's functions. */
  static boolean has(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return new FunctionTable(List.of())
        .operators().getOperatorList().stream()
            .anyMatch(operator -> operator.getName().equals(upper));
  }

  Optional<Signature> find(String name) {
    return Stream.of(own, FURTHER, STANDARD)
        .map(all -> all.get(name))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private SqlOperatorTable operators() {
    List<SqlOperator> added = new ArrayList<>();
    FURTHER.forEach((name, signature) -> added.add(declare(name, signature)));
    own.forEach((name, signature) -> added.add(declare(name, signature)));
    for (String name : List.of("GREATEST", "LEAST", "IFNULL")) {
      added.add(
          SqlBasicFunction.create(
              name,
              ReturnTypes.LEAST_RESTRICTIVE.andThen(SqlTypeTransforms.TO_NULLABLE),
              OperandTypes.SAME_VARIADIC));
    }
    added.add(SqlBasicFunction.create("CONCAT", ReturnTypes.VARCHAR, OperandTypes.ONE_OR_MORE));
    added.add(
        SqlBasicFunction.create(
            "CONCAT_WS", ReturnTypes.VARCHAR_NULLABLE, OperandTypes.ONE_OR_MORE));
    added.add(new SqlMinMaxAggFunction("BOOL_AND", SqlKind.MIN, OperandTypes.BOOLEAN));
    added.add(new SqlMinMaxAggFunction("BOOL_OR", SqlKind.MAX, OperandTypes.BOOLEAN));
    return SqlOperatorTables.chain(SqlStdOperatorTable.instance(), SqlOperatorTables.of(added));
  }

  /**
   * The parser takes some operators from a library of Calcite's, which is too slow to always load.
   */
  SqlOperatorTable operatorsFor(SqlNode query) {
    List<SqlOperator> likes = new ArrayList<>();
    query.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public Void visit(SqlCall call) {
            String name = call.getOperator().getName();
            if (name.endsWith("ILIKE") && !likes.contains(call.getOperator())) {
              likes.add(call.getOperator());
            } else if (Set.of("DATE_TRUNC", "TRANSLATE3").contains(name)
                && call instanceof SqlBasicCall plain) {
              plain.setOperator(declare(name, requireNonNull(FURTHER.get(name))));
            } else if (name.equalsIgnoreCase("OCTET_LENGTH")
                && call instanceof SqlBasicCall plain) {
              plain.setOperator(declare(BYTE_LENGTH, requireNonNull(FURTHER.get(BYTE_LENGTH))));
            }
            return super.visit(call);
          }

          @Override
          public Void visit(SqlLiteral literal) {
            if (literal instanceof SqlIntervalLiteral
                && String.valueOf(literal.getValue()).matches(".*\\.\\d{3}0*[1-9].*")) {
              throw new Unsupported(
                  "INTERVAL",
                  "An INTERVAL is written in whole milliseconds. Multiply one by a fraction for less.");
            }
            return super.visit(literal);
          }
        });
    return SqlOperatorTables.chain(operators(), SqlOperatorTables.of(likes));
  }

  private static SqlOperator declare(String name, Signature signature) {
    return SqlBasicFunction.create(
        name,
        call -> {
          RelDataTypeFactory types = call.getTypeFactory();
          SqlType result = signature.result();
          return types.createTypeWithNullability(
              result == SqlType.DECIMAL
                  ? TypeRules.anyDecimal(types)
                  : TypeRules.relTypeOf(types, result),
              true);
        },
        OperandTypes.family(
            Lists.map(signature.parameters(), FunctionTable::familyOf),
            index -> index >= signature.required()));
  }

  private static SqlTypeFamily familyOf(SqlType type) {
    return switch (type) {
      case BOOLEAN -> SqlTypeFamily.BOOLEAN;
      case BIGINT -> SqlTypeFamily.INTEGER;
      case DOUBLE, DECIMAL -> SqlTypeFamily.NUMERIC;
      case DATE, TIME, TIMESTAMP -> SqlTypeFamily.DATETIME;
      case INTERVAL, MONTHS -> SqlTypeFamily.DATETIME_INTERVAL;
      default -> SqlTypeFamily.CHARACTER;
    };
  }

  private static Map<String, Signature> standard() {
    Map<String, Signature> all = new HashMap<>();
    for (String name :
        "sqrt cbrt exp ln log10 sin cos tan cot asin acos atan degrees radians".split(" ", -1)) {
      add(all, Signature.of(name, DOUBLE, DOUBLE));
    }
    for (String name : List.of("upper", "lower", "initcap")) {
      add(all, Signature.of(name, TEXT, TEXT));
    }
    add(all, Signature.of("power", DOUBLE, DOUBLE, DOUBLE));
    add(all, Signature.of("atan2", DOUBLE, DOUBLE, DOUBLE));
    add(all, Signature.of("pi", DOUBLE));
    add(all, Signature.of("ascii", BIGINT, TEXT));

    add(all, Signature.of("substring", TEXT, TEXT, BIGINT, BIGINT));
    add(all, Signature.of("position", BIGINT, TEXT, TEXT, BIGINT));
    add(all, Signature.of("overlay", TEXT, TEXT, TEXT, BIGINT, BIGINT));
    add(all, Signature.of("replace", TEXT, TEXT, TEXT, TEXT));
    add(all, Signature.of("lastDay", SqlType.DATE, TIMESTAMP));
    all.put("||", Signature.of("concat", TEXT, TEXT, TEXT));
    all.put("CHAR_LENGTH", Signature.of("length", BIGINT, TEXT));
    all.put("CHARACTER_LENGTH", Signature.of("length", BIGINT, TEXT));
    return Map.copyOf(all);
  }

  private static Map<String, Signature> further() {
    Map<String, Signature> all = new HashMap<>();
    add(all, Signature.of("length", BIGINT, TEXT));
    all.put(BYTE_LENGTH, Signature.of("octetLength", BIGINT, TEXT));
    add(all, Signature.of("chr", TEXT, BIGINT));
    add(all, Signature.of("md5", TEXT, TEXT));
    all.put("TRANSLATE3", Signature.of("translate", TEXT, TEXT, TEXT, TEXT));
    add(all, Signature.of("strpos", BIGINT, TEXT, TEXT));
    add(all, Signature.of("left", TEXT, TEXT, BIGINT));
    add(all, Signature.of("right", TEXT, TEXT, BIGINT));
    add(all, Signature.of("ltrim", TEXT, TEXT, TEXT).withLastOptional());
    add(all, Signature.of("rtrim", TEXT, TEXT, TEXT).withLastOptional());
    add(all, Signature.of("lpad", TEXT, TEXT, BIGINT, TEXT).withLastOptional());
    add(all, Signature.of("rpad", TEXT, TEXT, BIGINT, TEXT).withLastOptional());
    add(all, Signature.of("repeat", TEXT, TEXT, BIGINT));
    add(all, Signature.of("reverse", TEXT, TEXT));
    add(all, Signature.of("startsWith", BOOLEAN, TEXT, TEXT));
    add(all, Signature.of("endsWith", BOOLEAN, TEXT, TEXT));
    add(all, Signature.of("splitPart", TEXT, TEXT, TEXT, BIGINT));
    add(all, Signature.of("splitIndex", TEXT, TEXT, TEXT, BIGINT));
    add(all, Signature.of("regexpLike", BOOLEAN, TEXT, PATTERN));
    add(all, Signature.of("regexpExtract", TEXT, TEXT, PATTERN, BIGINT).withLastOptional());
    add(all, Signature.of("regexpReplace", TEXT, TEXT, PATTERN, TEXT));
    add(all, Signature.of("dateFormat", TEXT, TIMESTAMP, TIME_PATTERN));
    add(all, Signature.of("dateTrunc", TIMESTAMP, TEXT, TIMESTAMP));
    all.put("SUBSTR", Signature.of("substring", TEXT, TEXT, BIGINT, BIGINT).withLastOptional());
    all.put("PROCTIME", Signature.of(Form.NOW, TIMESTAMP));
    return Map.copyOf(all);
  }

  /** The method splitPart is SPLIT_PART in SQL. */
  private static void add(Map<String, Signature> all, Signature signature) {
    all.put(CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, signature.name()), signature);
  }
}
