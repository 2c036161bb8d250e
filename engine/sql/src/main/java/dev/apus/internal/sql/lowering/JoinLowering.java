package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Equality;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Refs;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Shift;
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
    boolean keepsLeft = kind != JoinKind.INNER && kind != JoinKind.SEMI;
    List<Ref> leftKeys = keysOf(lefts, keys, Equality::left, keepsLeft);
    List<Ref> rightKeys = keysOf(rights, keys, Equality::right, kind == JoinKind.FULL);
    List<TimeBand> bands = TimeBand.allOf(join, lefts, rights);
    Optional<Flow> inWindows =
        new WindowJoinLowering(lowering, join, others)
            .lower(
                new WindowJoinLowering.Side(lefts, leftKeys, join.left().columns()),
                new WindowJoinLowering.Side(rights, rightKeys, join.right().columns()),
                bands);
    if (inWindows.isPresent()) {
      return inWindows.get();
    }
    Keyed left = lefts.sealKeyed(leftKeys, List.of(), join.left().columns());
    Keyed right = rights.sealKeyed(rightKeys, List.of(), join.right().columns());
    Optional<Operator.Band> band =
        bands.stream().findFirst().map(each -> each.between(left, right));
    List<Integer> strictKeys =
        IntStream.range(0, keys.size()).filter(i -> !keys.get(i).matchesNull()).boxed().toList();
    Operator operator =
        new Operator.EquiJoin(left.keys(), kind, strictKeys, condition(left, right, others), band);
    ProgramBuilder program = results(lowering.refs, join, left, right);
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
    ProgramBuilder program =
        defineFound(lowering.refs, pairs(left, false, right, true), join.found());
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

  /** Begins a program on what a join gives. */
  static ProgramBuilder results(Refs refs, Relation.Joined join, Keyed left, Keyed right) {
    JoinKind kind = join.kind();
    ProgramBuilder program = pairs(left, kind == JoinKind.FULL, right, kind != JoinKind.INNER);
    return join.mark() == null ? program : defineFound(refs, program, join.mark());
  }

  private Flow lookUp(Relation.AsOf join, Flow lefts, List<Ref> keys, Keyed right, int restOfKey) {
    Keyed left = lefts.sealKeyed(keys, List.of(), join.left().columns());
    Optional<Integer> rowKey = Optional.of(restOfKey).filter(unused -> !join.rowKey().isEmpty());
    Operator operator =
        new Operator.LookUp(left.keys(), rowKey, condition(left, right, join.conditions()));
    ProgramBuilder program =
        defineFound(lowering.refs, pairs(left, false, right, true), join.found());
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
    Flow.TimeBound before = side.bound(time.column()).orElseThrow();
    result.bounded(time.column(), before.withLag(expiry.lag() + time.micros()));
  }

  private static ProgramBuilder defineFound(Refs refs, ProgramBuilder program, Ref found) {
    Ref partners = refs.create(SqlType.BIGINT);
    return program
        .bind(Program.NUMBER, partners)
        .define(List.of(found), List.of(Exprs.isPositive(partners)))
        .givenIf(found);
  }

  static Program condition(Keyed left, Keyed right, List<Expr> conditions) {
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
