package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Refs;
import dev.apus.internal.sql.physical.EventTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a short window come and go so fast that a cell and a timer for each would cost more
 * than all else. So they share {@link Buckets}, which collect rows until the window closes. Each
 * batch touches all its window's buckets, so those cannot usefully spill. A longer window, which
 * may well outgrow the memory, therefore keeps a cell for each key.
 */
final class ShortWindows {
  private static final long MAX_SIZE = 30 * TimeFunctions.SECOND;

  /** The most windows that a row is copied for. */
  private static final long MAX_COPIES = 12;

  /** A row begins with its bucket, and then has the end of its window. */
  private static final int END = 1;

  private ShortWindows() {}

  static boolean include(@Nullable Grid grid) {
    return grid != null && grid.size() <= MAX_SIZE && grid.size() <= MAX_COPIES * grid.slide();
  }

  /**
   * Seals rows for a step that is keyed by bucket. They go on with the window's end and the keys.
   */
  static Keyed seal(Refs refs, Flow rows, Ref end, List<Ref> keys, List<Ref> others) {
    Expr hash = Exprs.number(0);
    for (Ref key : keys) {
      Expr own = Exprs.coalesce(Exprs.call("hashOf", SqlType.BIGINT, key), Exprs.number(0));
      hash = Exprs.call("mixHashes", SqlType.BIGINT, hash, own);
    }
    Ref bucket = refs.create(SqlType.BIGINT);
    return rows.define(List.of(bucket), List.of(Exprs.call("bucketOf", SqlType.BIGINT, hash, end)))
        .sealKeyed(List.of(bucket), Lists.concat(List.of(end), keys), others);
  }

  /** How many columns such rows have before the others. */
  static int columnsFor(List<Ref> keys) {
    return END + 1 + keys.size();
  }

  static EventTime endWith(long lag) {
    return new EventTime(END, lag);
  }
}
