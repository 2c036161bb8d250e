package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Equality;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Shift;
import dev.apus.internal.sql.logical.UniqueKeys;
import dev.apus.internal.sql.logical.Unsupported;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lowers joins. Equalities become the key, and the other conditions are tried on each pair. */
final class JoinLowering {
  /** A prime, so that round numbers spread. */
  private static final int BUCKETS = 251;

  private final Lowering lowering;

  JoinLowering(Lowering lowering) {
    this.lowering = lowering;
  }

  Flow join(Relation.Joined join) {
    JoinKind kind = join.kind();
    List<Equality> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr condition : join.conditions()) {
      Equality.of(condition, join.left().columns(), join.right().columns())
          .ifPresentOrElse(keys::add, () -> others.add(condition));
    }
    Flow lefts = lowering.lower(join.left());
    Flow rights = lowering.lower(join.right());
    if (keys.size() == 1 && meetsTotalsOfWindows(join, keys.get(0), lefts, rights)) {
      Equality key = keys.get(0);
      keys.set(0, new Equality(bucketOf(key.left()), bucketOf(key.right()), false));
      others.add(0, Exprs.equal(key.left(), key.right()));
    }
    boolean keepsLeft = kind != JoinKind.INNER && kind != JoinKind.SEMI;
    List<Ref> leftKeys = keysOf(lefts, keys, Equality::left, keepsLeft);
    List<Ref> rightKeys = keysOf(rights, keys, Equality::right, kind == JoinKind.FULL);
    Keyed left = lefts.sealKeyed(leftKeys, List.of(), join.left().columns());
    Keyed right = rights.sealKeyed(rightKeys, List.of(), join.right().columns());
    Optional<Operator.Band> band =
        new TimeBands(lefts, left, rights, right).find(join.conditions());
    List<Integer> strictKeys =
        IntStream.range(0, keys.size()).filter(i -> !keys.get(i).matchesNull()).boxed().toList();
    Operator operator =
        new Operator.EquiJoin(left.keys(), kind, strictKeys, condition(left, right, others), band);
    ProgramBuilder program = pairs(left, kind == JoinKind.FULL, right, kind != JoinKind.INNER);
    if (join.mark() != null) {
      defineFound(program, join.mark());
    }
    boolean changes = lefts.changes() || rights.changes() || (keepsLeft && band.isEmpty());
    Flow result = lowering.add(operator, leftKeys, List.of(left, right), changes, program);
    if (band.isPresent() && kind != JoinKind.FULL) {
      carry(band.get().leftExpiry(), lefts, left, result);
    }
    if (band.isPresent() && kind == JoinKind.INNER) {
      carry(band.get().rightExpiry(), rights, right, result);
    }
    return result;
  }

  Flow asOf(Relation.AsOf join) {
    Flow lefts = lowering.lower(join.left());
    Flow rights = lowering.lower(join.right());
    List<Ref> leftKeys = keysOf(lefts, join.keys(), Equality::left, /* keepsNulls= */ true);
    List<Ref> rightKeys = keysOf(rights, join.keys(), Equality::right, /* keepsNulls= */ false);
    Relation.AsOf.Version version = join.version();
    if (version == null) {
      List<Expr> rest =
          List.copyOf(Lists.filter(join.rowKey(), column -> !rightKeys.contains(column)));
      Keyed table = rights.sealKeyed(rightKeys, rest, join.right().columns());
      return lookUp(join, lefts, leftKeys, table, rest.size());
    }
    rights.filter(List.of(Exprs.isNotNull(version.rightTime())));
    Keyed left = lefts.sealKeyed(leftKeys, List.of(version.leftTime()), join.left().columns());
    Keyed right =
        rights.sealKeyed(
            rightKeys, List.of(version.rightTime(), version.isDelete()), join.right().columns());
    Optional<EventTime> waiting =
        lefts
            .bound(version.leftTime())
            .flatMap(
                own ->
                    rights
                        .bound(version.rightTime())
                        .map(other -> Math.max(own.lag(), other.lag())))
            .map(lag -> new EventTime(left.keys(), lag));
    Operator operator =
        new Operator.AsOf(left.keys(), condition(left, right, join.conditions()), waiting);
    ProgramBuilder program = defineFound(pairs(left, false, right, true), join.found());
    Flow result =
        lowering.add(operator, leftKeys, List.of(left, right), waiting.isEmpty(), program);
    waiting.ifPresent(time -> carry(time, lefts, left, result));
    return result;
  }

  Flow steady(Relation.Steady steady) {
    List<Ref> key = steady.key();
    Keyed owner = lowering.lower(steady.owner()).sealKeyed(key, List.of(), List.of());
    Keyed answers = lowering.lower(steady.answers()).sealKeyed(key, List.of(), steady.columns());
    return lowering.add(
        new Operator.Steady(owner.keys()), key, List.of(owner, answers), true, answers.program());
  }

  /**
   * Whether an interval join has just one row for each window on its right. A left row then has
   * next to no rows to try, so many keys can share a bucket, and with it their state and timer.
   */
  private static boolean meetsTotalsOfWindows(
      Relation.Joined join, Equality key, Flow lefts, Flow rights) {
    List<Ref> unique = UniqueKeys.of(join.right()).orElse(List.of());
    return key.left().type() == SqlType.BIGINT
        && !key.matchesNull()
        && unique.size() == 1
        && rights.windowAmong(unique).isPresent()
        && join.left().columns().stream()
            .anyMatch(
                own ->
                    lefts.bound(own).isPresent()
                        && TimeBands.areClose(own, unique.get(0), join.conditions()));
  }

  private static Expr bucketOf(Expr number) {
    return Exprs.call("mod", SqlType.BIGINT, number, Exprs.number(BUCKETS));
  }

  private Flow lookUp(Relation.AsOf join, Flow lefts, List<Ref> keys, Keyed right, int restOfKey) {
    Keyed left = lefts.sealKeyed(keys, List.of(), join.left().columns());
    Optional<Integer> rowKey = Optional.of(restOfKey).filter(unused -> !join.rowKey().isEmpty());
    Operator operator =
        new Operator.LookUp(left.keys(), rowKey, condition(left, right, join.conditions()));
    ProgramBuilder program = defineFound(pairs(left, false, right, true), join.found());
    if (lefts.changes()) {
      throw new Unsupported(
          "SYSTEM_TIME", "Rows that change cannot look a table up. Use an ordinary join.");
    }
    Flow result = lowering.add(operator, keys, List.of(left, right), false, program);
    for (Ref column : join.left().columns()) {
      lefts.bound(column).ifPresent(bound -> result.bounded(column, bound));
    }
    return result;
  }

  /** Gives one side its key columns. A row with a null there is dropped, unless it is a result. */
  private List<Ref> keysOf(
      Flow rows, List<Equality> keys, Function<Equality, Expr> side, boolean keepsNulls) {
    List<Ref> columns = new ArrayList<>();
    for (Equality key : keys) {
      Expr value = Exprs.canonical(side.apply(key));
      String name = value.refs().findFirst().orElseThrow().name();
      Ref column = value instanceof Ref own ? own : lowering.refs.create(value.type(), name);
      rows.define(List.of(column), List.of(value));
      if (!keepsNulls && !key.matchesNull()) {
        rows.filter(List.of(Exprs.isNotNull(column)));
      }
      columns.add(column);
    }
    return columns;
  }

  /** Has the watermark go on following the time that one side is freed by. */
  private static void carry(EventTime expiry, Flow side, Keyed input, Flow result) {
    Shift time = Shift.of(input.values().get(expiry.column())).orElseThrow();
    boolean isWindow = side.bound(time.column()).orElseThrow().isWindow();
    result.bounded(time.column(), new Flow.TimeBound(expiry.lag() + time.micros(), isWindow));
  }

  private ProgramBuilder defineFound(ProgramBuilder program, Ref found) {
    Ref partners = lowering.refs.create(SqlType.BIGINT);
    return program
        .bind(Program.NUMBER, partners)
        .define(List.of(found), List.of(Exprs.isPositive(partners)))
        .givenIf(found);
  }

  private static Program condition(Keyed left, Keyed right, List<Expr> conditions) {
    return pairs(left, false, right, false).require(conditions).build(List.of(), RowLayout.NONE);
  }

  private static ProgramBuilder pairs(
      Keyed left, boolean mayLackLeft, Keyed right, boolean mayLackRight) {
    ProgramBuilder program =
        new ProgramBuilder(
            List.of(
                new Program.Argument(left.layout(), mayLackLeft),
                new Program.Argument(right.layout(), mayLackRight)));
    return right.bind(left.bind(program, 0), 1);
  }
}
