package dev.apus.sql.suites;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Makes expressions that mean the same to Apus and DuckDB, and cannot fail. In a template, {@code
 * $i} is any integer expression, and so on by the letters of {@link Scope.Type}. {@code $=} is a
 * comparison, and {@code $?} an expression of a type that is the same throughout the template.
 */
final class RandomExpressions {
  private static final Pattern HOLE = Pattern.compile("\\$(.)");

  private static final List<String> OF_ANY_TYPE =
      List.of(
          "CASE WHEN $b THEN $? ELSE $? END",
          "CASE WHEN $b THEN $? WHEN $b THEN $? END",
          "CASE $i WHEN 1 THEN $? WHEN $i THEN $? ELSE $? END",
          "COALESCE($?, $?)",
          "NULLIF($?, $?)");

  private final Dice dice;

  RandomExpressions(Dice dice) {
    this.dice = dice;
  }

  /** Integers most often, since those are what rows meet on. */
  Scope.Type type() {
    return Scope.Type.of("iiiiiiddxxsstb".charAt(dice.below(14)));
  }

  String comparison() {
    return dice.pick("=", "<>", "<", "<=", ">", ">=");
  }

  String of(Scope.Type type, Scope scope, int depth) {
    List<String> terms = scope.textsOf(type);
    if (depth <= 0 || dice.oneIn(3)) {
      if (terms.isEmpty() && type == Scope.Type.BOOLEAN) {
        return condition(scope, 0);
      }
      return terms.isEmpty() || dice.oneIn(8) ? literal(type) : dice.pick(terms);
    }
    if (type == Scope.Type.BOOLEAN) {
      return condition(scope, depth - 1);
    }
    return fill(dice.oneIn(4) ? dice.pick(OF_ANY_TYPE) : template(type), type, scope, depth - 1);
  }

  String condition(Scope scope, int depth) {
    Scope.Type type = scope.terms().isEmpty() ? type() : dice.pick(scope.terms()).type();
    if (depth > 0 && dice.oneIn(2)) {
      String logic =
          dice.pick(
              "($b AND $b)",
              "($b OR $b)",
              "($b OR $b)",
              "(NOT $b)",
              "($b IS NOT TRUE)",
              "($b IS NOT FALSE)",
              "($b IS NULL)",
              "COALESCE($b, $b)");
      return fill(logic, type, scope, depth - 1);
    }
    String test =
        dice.pick(
            "($? $= $?)",
            "($? $= $?)",
            "($i $= $i)",
            "($i $= $d)",
            "($x $= $i)",
            "($? IS NULL)",
            "($? IS NOT NULL)",
            "($? IS DISTINCT FROM $?)",
            "($? IS NOT DISTINCT FROM $?)",
            "($i BETWEEN $i AND 4)",
            "($? NOT BETWEEN $? AND $?)",
            "($i IN (0, 1, 3))",
            "($i IN (1, 2, NULL))",
            "($? NOT IN ($?, $?))",
            "($s LIKE 'a%')",
            "($s NOT LIKE '_b%')");
    return fill(test, type, scope, depth);
  }

  /** A call of an aggregate function on one of the terms, if there is one of that type. */
  String aggregate(Scope.Type type, Scope scope, String suffix) {
    String function =
        switch (type) {
          case INTEGER -> dice.pick("COUNT", "COUNT", "SUM", "SUM", "MIN", "MAX");
          case DECIMAL -> dice.pick("SUM", "SUM", "MIN", "MAX");
          case DOUBLE -> dice.pick("SUM", "AVG", "AVG", "MIN", "MAX");
          case TEXT, DATE, TIMESTAMP, BOOLEAN -> dice.pick("MIN", "MAX");
        };
    Scope.Type argument =
        switch (function) {
          case "COUNT" -> type();
          case "AVG" -> Scope.Type.of("idx".charAt(dice.below(3)));
          default -> type;
        };
    boolean isOver = !suffix.isEmpty();
    String distinct = !isOver && dice.oneIn(4) ? "DISTINCT " : "";
    String value =
        function.equals("COUNT") && dice.oneIn(2)
            ? "*"
            : distinct + of(argument, scope, dice.below(2));
    String filter = !isOver && dice.oneIn(4) ? " FILTER (WHERE " + condition(scope, 0) + ")" : "";
    String call = function + "(" + value + ")" + filter + suffix;
    // The last digit of a mean may differ, and must not decide a later comparison.
    return function.equals("AVG") ? "FLOOR(CAST(" + call + " AS DOUBLE) * 64 + 1E-6)" : call;
  }

  private String template(Scope.Type type) {
    return switch (type) {
      case INTEGER ->
          dice.pick(
              "($i + $i)",
              "($i - $i)",
              "($i * MOD($i, 3))",
              "($i / NULLIF($i, 0))",
              "MOD($i, 3)",
              "ABS($i)",
              "(- $i)",
              "CHAR_LENGTH($s)",
              "POSITION('b' IN $s)",
              "EXTRACT(MONTH FROM $t)",
              "EXTRACT(DAY FROM $t)",
              "CAST(FLOOR($x) AS BIGINT)",
              "CAST($d AS BIGINT)");
      // All have two places, since DuckDB may round where wide decimals of two scales meet.
      case DECIMAL ->
          dice.pick(
              "($d + $d)",
              "($d - CAST($i AS BIGINT))",
              "($d * 2)",
              "ROUND($d * 1.5, 2)",
              "ABS($d)",
              "CAST(CEIL($d) AS DECIMAL(15, 2))",
              "CAST($i AS DECIMAL(15, 2))");
      case DOUBLE ->
          dice.pick(
              "($x + $x)",
              "($x - $i)",
              "($x * -2)",
              "($x / 2)",
              "ABS($x)",
              "FLOOR($x)",
              "CAST($i AS DOUBLE)");
      case TEXT ->
          dice.pick(
              "($s || $s)",
              "UPPER($s)",
              "LOWER($s)",
              "TRIM($s)",
              "SUBSTRING($s FROM 2)",
              "SUBSTRING($s FROM 1 FOR 1)",
              "REPLACE($s, 'a', 'bb')",
              "CAST($i AS VARCHAR)");
      case DATE ->
          dice.pick("CAST($t + INTERVAL '1' MONTH AS DATE)", "CAST($t - INTERVAL '2' DAY AS DATE)");
      case TIMESTAMP -> dice.pick("($m + INTERVAL '2' SECOND)", "($m - INTERVAL '1' MINUTE)");
      case BOOLEAN -> "$b";
    };
  }

  private String literal(Scope.Type type) {
    if (dice.oneIn(12)) {
      return "CAST(NULL AS " + type.sql + ")";
    }
    return switch (type) {
      case INTEGER -> dice.pick("0", "1", "2", "3", "(-1)");
      case DECIMAL -> dice.pick("2.50", "0.10", "3.00");
      case DOUBLE -> dice.pick("0E0", "2.5E0", "1E0");
      case TEXT -> dice.pick("'a'", "'ab'", "''", "'b'");
      case DATE -> dice.pick("DATE '2024-01-31'", "DATE '2024-02-29'");
      case TIMESTAMP -> "TIMESTAMP '1970-01-01 00:00:04'";
      case BOOLEAN -> dice.pick("TRUE", "FALSE");
    };
  }

  private String fill(String template, Scope.Type same, Scope scope, int depth) {
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                switch (hole.group(1)) {
                  case "=" -> comparison();
                  case "?" -> of(same, scope, depth);
                  default -> of(Scope.Type.of(hole.group(1).charAt(0)), scope, depth);
                });
  }
}
