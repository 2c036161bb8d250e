package dev.apus.internal.sql.lowering;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.physical.Operator;
import java.util.List;
import java.util.Optional;

/**
 * Lowers a join whose pairs each belong to one {@linkplain ShortWindows short window} of a side.
 * The rows of the other side are assigned to each window that they may have partners in. Bands are
 * turned here so that the windows are on their right, whichever side of the join that is.
 *
 * @param conditions those that are not equalities
 */
record WindowJoinLowering(Lowering lowering, Relation.Joined join, List<Expr> conditions) {
  record Side(Flow rows, List<Ref> keys, List<Ref> columns) {}

  /** Empty if the join is not of that kind. */
  Optional<Flow> lower(Side left, Side right, List<TimeBand> bands) {
    return Lists.concat(bands, Lists.map(bands, TimeBand::mirrored)).stream()
        .filter(band -> join.kind() != JoinKind.FULL && endsInShortWindows(band))
        .findFirst()
        .map(band -> lower(left, right, band));
  }

  private Flow lower(Side lefts, Side rights, TimeBand band) {
    Keyed left = sealed(lefts, band);
    Keyed right = sealed(rights, band);
    long lag = Math.max(band.rightBound().lag(), band.leftBound().lag() - band.lower());
    Operator operator =
        new Operator.BucketJoin(
            ShortWindows.columnsFor(lefts.keys),
            join.kind(),
            JoinLowering.condition(left, right, conditions),
            ShortWindows.endWith(lag));
    ProgramBuilder results = JoinLowering.results(lowering.refs, join, left, right);
    Flow rows = lowering.add(operator, lefts.keys, List.of(left, right), false, results);
    if (isAlwaysThere(band.left())) {
      rows.bounded(band.left(), band.leftBound().withLag(lag + band.upper()));
    }
    return isAlwaysThere(band.right())
        ? rows.bounded(band.right(), band.rightBound().withLag(lag))
        : rows;
  }

  private boolean isAlwaysThere(Ref column) {
    return join.kind() == JoinKind.INNER || join.left().columns().contains(column);
  }

  /**
   * Only an inner join can have a row in several windows, since it judges no row by its partners.
   */
  private boolean endsInShortWindows(TimeBand band) {
    Grid windows = band.rightBound().grid();
    return windows != null
        && ShortWindows.include(windows)
        && (band.lower() == band.upper()
            || (join.kind() == JoinKind.INNER
                && band.lower() < band.upper()
                && band.upper() - band.lower() <= windows.slide()));
  }

  private Keyed sealed(Side side, TimeBand band) {
    boolean hasWindows = side.columns.contains(band.right());
    Ref end = hasWindows ? band.right() : lowering.refs.create(SqlType.TIMESTAMP);
    Flow rows = hasWindows ? side.rows : assigned(side, band, end);
    return ShortWindows.seal(lowering.refs, rows, end, side.keys, side.columns);
  }

  /** A side's rows, each with the end of a window of the other side. */
  private Flow assigned(Side side, TimeBand band, Ref end) {
    if (band.lower() == band.upper()) {
      return side.rows.define(List.of(end), List.of(Exprs.shifted(band.left(), band.lower())));
    }
    // The ends from the lower to the upper limit are those of windows that hold the time before.
    Grid windows = requireNonNull(band.rightBound().grid());
    long size = band.upper() - band.lower() + 1;
    Grid reach = new Grid(windows.slide(), size, windows.offset() + windows.size() - size);
    Ref before = lowering.refs.create(SqlType.TIMESTAMP);
    side.rows.define(List.of(before), List.of(Exprs.shifted(band.left(), band.lower() - 1)));
    List<Ref> columns = Lists.append(Lists.union(side.keys, side.columns), before);
    return lowering.hop(side.rows, columns, before, reach, end);
  }
}
