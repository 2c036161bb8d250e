package dev.apus.sql.suites;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a query from the top down: each method is given the types of its columns, which it names
 * {@code c0}, {@code c1} and so on. Wherever order decides the rows, it is by all columns, so that
 * there is one right answer.
 */
final class RandomQueries {
  static final Scope TABLE = Scope.of("id:i k:i k:i n:i d:d x:x s:s dt:t");

  /** Something that can stand after FROM, and its columns. */
  record Relation(String text, Scope scope) {}

  private final Dice dice;
  private final RandomExpressions expressions;
  private final WithClause with;
  private final List<Relation> named;
  private int aliases;

  RandomQueries(Dice dice, WithClause with, List<Relation> tables) {
    this.dice = dice;
    this.with = with;
    expressions = new RandomExpressions(dice);
    named = new ArrayList<>(tables);
  }

  String query(int depth) {
    List<Scope.Type> types = types();
    return dice.oneIn(10) ? limit(types, Scope.EMPTY, depth) : query(types, Scope.EMPTY, depth);
  }

  /** A query that may refer to the columns of those around it. */
  private String query(List<Scope.Type> types, Scope outer, int depth) {
    return switch (dice.below(depth > 0 ? 13 : 8)) {
      case 0, 1, 2, 3, 4 -> select(types, outer, depth);
      case 5, 6, 7 -> aggregate(types, outer, depth, dice.below(3));
      case 8, 9 -> setOperation(types, outer, depth - 1);
      case 10 -> topN(types, outer, depth - 1);
      case 11 -> over(types, outer, depth - 1);
      default -> "SELECT * FROM (%s) AS %s".formatted(limit(types, outer, depth - 1), alias());
    };
  }

  private String select(List<Scope.Type> types, Scope outer, int depth) {
    Relation from = from(depth);
    Scope scope = from.scope();
    if (depth > 0 && dice.oneIn(4)) {
      Scope.Type type = dice.pick(types);
      String subquery =
          type == Scope.Type.BOOLEAN
              ? subqueryTest(scope, depth - 1)
              : scalar(type, scope, depth - 1);
      scope =
          new Scope(scope.terms().stream().filter(term -> term.type() != type).toList())
              .and(subquery, type);
    }
    String distinct = dice.oneIn(6) ? "DISTINCT " : "";
    return "SELECT %s%s FROM %s%s"
        .formatted(distinct, columns(types, scope), from.text(), where(from.scope(), outer, depth));
  }

  private String aggregate(List<Scope.Type> types, Scope outer, int depth, int keyCount) {
    Relation from = from(depth);
    Scope keys = Scope.EMPTY;
    for (Scope.Term key :
        dice.shuffled(from.scope().terms()).stream().distinct().limit(keyCount).toList()) {
      boolean isComputed = key.type() == Scope.Type.INTEGER && dice.oneIn(3);
      keys = keys.and(isComputed ? "MOD(" + key.text() + ", 2)" : key.text(), key.type());
    }
    List<String> outputs = new ArrayList<>();
    for (Scope.Type type : types) {
      // The first is always an aggregate, so that a query without keys has one row.
      boolean isKey = !outputs.isEmpty() && !keys.textsOf(type).isEmpty() && !dice.oneIn(3);
      outputs.add(isKey ? dice.pick(keys.textsOf(type)) : aggregateOf(type, from.scope()));
    }
    String groupBy = keyCount == 0 ? "" : " GROUP BY " + String.join(", ", keys.texts());
    String having = "";
    if (dice.oneIn(4)) {
      Scope group = keys.and(aggregateOf(Scope.Type.INTEGER, from.scope()), Scope.Type.INTEGER);
      having =
          depth > 0 && dice.oneIn(3)
              ? " HAVING COUNT(*) %s %s"
                  .formatted(expressions.comparison(), scalar(Scope.Type.INTEGER, Scope.EMPTY, 0))
              : " HAVING " + expressions.condition(group, 0);
    }
    return "SELECT %s FROM %s%s%s%s"
        .formatted(
            numbered(outputs), from.text(), where(from.scope(), outer, depth), groupBy, having);
  }

  private String aggregateOf(Scope.Type type, Scope scope) {
    return expressions.aggregate(type, scope, "");
  }

  private String setOperation(List<Scope.Type> types, Scope outer, int depth) {
    String operator = dice.pick("UNION", "INTERSECT", "EXCEPT") + dice.pick("", " ALL");
    return "(%s) %s (%s)"
        .formatted(query(types, outer, depth), operator, query(types, outer, depth));
  }

  private String topN(List<Scope.Type> types, Scope outer, int depth) {
    Relation input = derived(types(), outer, depth);
    String function = dice.pick("ROW_NUMBER", "RANK", "DENSE_RANK");
    String order =
        function.equals("ROW_NUMBER") ? totalOrder(input.scope()) : anyOrder(input.scope());
    String rank = "%s() OVER (%sORDER BY %s)".formatted(function, partition(input.scope()), order);
    String bound = dice.pick("= 1", "<= 1", "<= 2", "< 4", "= 2", "BETWEEN 2 AND 3");
    if (dice.oneIn(3)) {
      return "SELECT %s FROM %s QUALIFY %s %s"
          .formatted(columns(types, input.scope()), input.text(), rank, bound);
    }
    String alias = alias();
    Scope ranked = Scope.numbered(input.scope().terms().stream().map(Scope.Term::type).toList());
    ranked = dice.oneIn(2) ? ranked.and("rn", Scope.Type.INTEGER) : ranked;
    return "SELECT %s FROM (SELECT %s, %s AS rn FROM %s) AS %s WHERE %s.rn %s"
        .formatted(
            columns(types, ranked.in(alias)),
            numbered(input.scope().texts()),
            rank,
            input.text(),
            alias,
            alias,
            bound);
  }

  private String over(List<Scope.Type> types, Scope outer, int depth) {
    Relation input = derived(types(), outer, depth);
    // Equal rows may take their places in any order, so only one call goes by place.
    int byPlace = dice.below(types.size());
    List<String> outputs = new ArrayList<>();
    for (Scope.Type type : types) {
      if (outputs.size() == byPlace) {
        outputs.add(
            dice.oneIn(4) ? overPeers(type, input.scope()) : overPlaces(type, input.scope()));
      } else {
        outputs.add(
            dice.oneIn(3)
                ? overPeers(type, input.scope())
                : expressions.of(type, input.scope(), 0));
      }
    }
    return "SELECT %s FROM %s".formatted(numbered(outputs), input.text());
  }

  private String overPeers(Scope.Type type, Scope scope) {
    String number = scope.textsOf(Scope.Type.INTEGER).get(0) + dice.pick("", " DESC");
    String range =
        dice.pick(
            "2 PRECEDING",
            "BETWEEN 1 PRECEDING AND 1 FOLLOWING",
            "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
    String frame =
        dice.pick("", "ORDER BY " + anyOrder(scope), "ORDER BY " + number + " RANGE " + range);
    return expressions.aggregate(type, scope, " OVER (" + partition(scope) + frame + ")");
  }

  private String overPlaces(Scope.Type type, Scope scope) {
    String over = " OVER (" + partition(scope) + "ORDER BY " + totalOrder(scope);
    String value = expressions.of(type, scope, 0);
    String rows =
        dice.pick(
            "UNBOUNDED PRECEDING",
            "2 PRECEDING",
            "BETWEEN 1 PRECEDING AND 1 FOLLOWING",
            "BETWEEN 3 PRECEDING AND 1 PRECEDING",
            "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
    return switch (dice.below(type == Scope.Type.INTEGER ? 5 : 4)) {
      case 0, 1 -> expressions.aggregate(type, scope, over + " ROWS " + rows + ")");
      case 2 -> dice.pick("LAG(", "LEAD(") + value + dice.pick(")", ", 2)") + over + ")";
      case 3 ->
          dice.pick("FIRST_VALUE(", "LAST_VALUE(") + value + ")" + over + " ROWS " + rows + ")";
      default -> dice.pick("ROW_NUMBER()", "RANK()", "DENSE_RANK()") + over + ")";
    };
  }

  private String limit(List<Scope.Type> types, Scope outer, int depth) {
    Relation input = derived(types, outer, depth);
    return "SELECT %s FROM %s ORDER BY %s LIMIT %d%s"
        .formatted(
            numbered(input.scope().texts()),
            input.text(),
            totalOrder(input.scope()),
            dice.between(1, 5),
            dice.pick("", "", " OFFSET 1", " OFFSET 3"));
  }

  private Relation from(int depth) {
    Relation left = source(depth);
    if (depth == 0 || dice.oneIn(2)) {
      return left;
    }
    Relation joined = join(left, depth);
    return dice.oneIn(5) ? join(joined, 1) : joined;
  }

  private Relation join(Relation left, int depth) {
    if (dice.oneIn(6)) {
      Relation right = derived(types(), left.scope(), depth - 1);
      String join = dice.pick("%s CROSS JOIN LATERAL %s", "%s LEFT JOIN LATERAL %s ON TRUE");
      return new Relation(
          join.formatted(left.text(), right.text()), left.scope().and(right.scope()));
    }
    Relation right = source(depth);
    Scope both = left.scope().and(right.scope());
    String condition = link(left.scope(), right.scope());
    if (dice.oneIn(3)) {
      condition += dice.pick(" AND ", " AND ", " OR ") + expressions.condition(both, 1);
    }
    String kind = dice.pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL");
    return new Relation(
        "%s %s JOIN %s ON %s".formatted(left.text(), kind, right.text(), condition), both);
  }

  private Relation source(int depth) {
    if (depth > 0 && dice.oneIn(3)) {
      if (!dice.oneIn(3)) {
        return derived(types(), Scope.EMPTY, depth - 1);
      }
      List<Scope.Type> types = types();
      String query = query(types, Scope.EMPTY, depth - 1);
      named.add(new Relation(with.define(query, query), Scope.numbered(types)));
      return aliased(named.get(named.size() - 1));
    }
    return aliased(dice.pick(named));
  }

  private Relation derived(List<Scope.Type> types, Scope outer, int depth) {
    return aliased(new Relation("(" + query(types, outer, depth) + ")", Scope.numbered(types)));
  }

  private Relation aliased(Relation relation) {
    String alias = alias();
    return new Relation(relation.text() + " AS " + alias, relation.scope().in(alias));
  }

  private String where(Scope own, Scope outer, int depth) {
    List<String> conditions = new ArrayList<>();
    if (!outer.terms().isEmpty() && !dice.oneIn(5)) {
      conditions.add(link(own, outer));
    }
    Scope all = own.and(outer);
    if (dice.oneIn(3)) {
      conditions.add(expressions.condition(all, 1));
    }
    if (depth > 0 && dice.oneIn(2)) {
      conditions.add(subqueryTest(all, depth - 1));
    }
    return conditions.isEmpty()
        ? ""
        : " WHERE " + String.join(dice.oneIn(5) ? " OR " : " AND ", conditions);
  }

  /** A comparison of a column from each side, which is mostly an equality. */
  private String link(Scope left, Scope right) {
    Scope.Term first =
        dice.pick(
            left.terms().stream().filter(term -> !right.textsOf(term.type()).isEmpty()).toList());
    String operator = dice.pick("=", "=", "=", "=", "IS NOT DISTINCT FROM", "<", ">=", "<>");
    return "(%s %s %s)".formatted(first.text(), operator, dice.pick(right.textsOf(first.type())));
  }

  private String subqueryTest(Scope outer, int depth) {
    Scope.Term term = dice.pick(outer.terms());
    List<Scope.Type> types = List.of(term.type());
    String compared = term.text() + " " + expressions.comparison();
    return switch (dice.below(4)) {
      case 0 ->
          "(%s (%s))".formatted(dice.pick("EXISTS", "NOT EXISTS"), query(types, outer, depth));
      case 1 ->
          "(%s %s (%s))"
              .formatted(term.text(), dice.pick("IN", "NOT IN"), query(types, outer, depth));
      case 2 ->
          "(%s %s (%s))".formatted(compared, dice.pick("ANY", "ALL"), select(types, outer, depth));
      default -> "(%s %s)".formatted(compared, scalar(term.type(), outer, depth));
    };
  }

  private String scalar(Scope.Type type, Scope outer, int depth) {
    if (dice.oneIn(4)) {
      Relation input = derived(List.of(type), outer, depth);
      return "(SELECT %s FROM %s ORDER BY %s LIMIT 1)"
          .formatted(input.scope().texts().get(0), input.text(), totalOrder(input.scope()));
    }
    return "(" + aggregate(List.of(type), outer, depth, 0) + ")";
  }

  /** Types of which the first is an integer, so that any two relations can be linked. */
  private List<Scope.Type> types() {
    return Stream.concat(
            Stream.of(Scope.Type.INTEGER), Stream.generate(expressions::type).limit(dice.below(4)))
        .toList();
  }

  private String columns(List<Scope.Type> types, Scope scope) {
    return numbered(
        types.stream().map(type -> expressions.of(type, scope, dice.below(3))).toList());
  }

  private static String numbered(List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS c" + i)
        .collect(joining(", "));
  }

  private String partition(Scope scope) {
    return dice.oneIn(3) ? "" : "PARTITION BY " + dice.pick(scope.texts()) + " ";
  }

  private String anyOrder(Scope scope) {
    return dice.pick(scope.texts()) + direction();
  }

  private String totalOrder(Scope scope) {
    return dice.shuffled(scope.texts()).stream()
        .map(column -> column + direction())
        .collect(joining(", "));
  }

  private String direction() {
    return dice.pick("", "", " DESC", " DESC", " NULLS FIRST", " DESC NULLS LAST");
  }

  private String alias() {
    return "r" + ++aliases;
  }
}
