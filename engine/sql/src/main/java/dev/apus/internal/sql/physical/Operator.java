package dev.apus.internal.sql.physical;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Extent;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * What one step does. It gives each of its programs up to two rows and a number, as each says. A
 * keyed operator's key is the first columns of each input.
 */
public sealed interface Operator {
  /** How many columns its key has, or 0 if it has no state. */
  default int keys() {
    return 0;
  }

  /** Whether it waits for the watermark, and so leaves late rows out. */
  default boolean isTimed() {
    return false;
  }

  /**
   * Gives a record of a table, and processing time.
   *
   * @param time which of the columns must be the record's event time, or -1
   */
  record Scan(String table, List<List<String>> columns, RowLayout layout, int time)
      implements Operator {}

  /** Gives each row. */
  record Literals(RowLayout layout, List<List<Optional<String>>> rows) implements Operator {}

  /** Gives a row, and the end of each of its windows. */
  record Hop(int time, Grid grid) implements Operator {}

  /**
   * Folds the rows of a batch that agree in their first columns, before they are sent to their key.
   * Gives one of those rows, and their state.
   */
  record PartialAggregate(int columns, Folding folding) implements Operator {}

  /** Gives the first rows among those of a batch that agree in their first columns. */
  record PartialTopN(int columns, List<SortColumn> order, int limit) implements Operator {}

  /** Gives each key's last row, unless the column after the key says that it is a delete. */
  record Latest(int keys) implements Operator {}

  /**
   * Gives a key and its state.
   *
   * @param isTotal whether its one group has a result even without rows
   * @param onlyGrows whether it only gives each group when its first row comes
   */
  record Aggregate(int keys, Folding folding, boolean isTotal, boolean onlyGrows)
      implements Operator {}

  /**
   * Gives a key, its state and the end of a window, when that closes.
   *
   * @param end of a row's window or, with a grid, of its pane
   */
  record WindowedAggregate(int keys, Folding folding, EventTime end, Optional<Grid> grid)
      implements Operator {
    @Override
    public boolean isTimed() {
      return true;
    }
  }

  /**
   * Gives a key, its state and the end of a window of processing time, when that closes. A row
   * belongs to the windows that are open when it comes to this step, so none is ever late.
   */
  record ClockAggregate(int keys, Folding folding, Grid grid) implements Operator {}

  /** One that pairs the rows of two inputs. */
  sealed interface WithPartners extends Operator {
    /** Gives a row for two that are partners. */
    Program condition();
  }

  /** One that keeps the rows of a short window until that closes. Its key is a bucket of them. */
  sealed interface InBuckets extends Operator {
    @Override
    default int keys() {
      return 1;
    }

    @Override
    default boolean isTimed() {
      return true;
    }
  }

  /**
   * Merges the partial results of a short window, and gives each when that closes. The column after
   * those of a group counts its rows.
   *
   * @param columns how many columns tell the groups apart
   * @param merge makes one row of two in a group
   */
  record BucketAggregate(int columns, Program merge, EventTime end) implements InBuckets {}

  /**
   * As {@link EquiJoin} but for a full one, on the rows of a short window when that closes.
   *
   * @param columns how many columns partners agree in
   */
  record BucketJoin(int columns, JoinKind kind, Program condition, EventTime end)
      implements InBuckets, WithPartners {}

  /**
   * Gives a key, its state and the end of a session, when that closes.
   *
   * @param start the column of the state that has the session's start
   */
  record SessionAggregate(int keys, Folding folding, EventTime time, long gap, int start)
      implements Operator {
    @Override
    public boolean isTimed() {
      return true;
    }
  }

  /**
   * Gives the two rows, of which an outer join may lack one, and 1 if there is a partner.
   *
   * @param strictKeys the columns of the key in which a null has no partner
   * @param band if there is one, rows are freed as the watermark passes
   */
  record EquiJoin(
      int keys, JoinKind kind, List<Integer> strictKeys, Program condition, Optional<Band> band)
      implements WithPartners {
    @Override
    public boolean isTimed() {
      return band.isPresent();
    }
  }

  /** A right row's time is from the lower to the upper bound after its left partner's. */
  record Band(EventTime left, EventTime right, long lower, long upper) {
    /** When a left row can get no further partner. */
    public EventTime leftExpiry() {
      return new EventTime(left.column(), Math.max(left.lag(), upper + right.lag()));
    }

    public EventTime rightExpiry() {
      return new EventTime(right.column(), Math.max(right.lag(), left.lag() - lower));
    }
  }

  /**
   * Gives a left row, the right one that holds for it if any, and 1 if there is one. On both sides,
   * the column after the key is the time. On the right, the next says if the row is a delete.
   *
   * @param waiting when a left row can get no other version, if both sides only grow
   */
  record AsOf(int keys, Program condition, Optional<EventTime> waiting) implements WithPartners {
    @Override
    public boolean isTimed() {
      return waiting.isPresent();
    }
  }

  /**
   * As {@link AsOf}, with each right row that is there when the left one comes.
   *
   * @param restOfKey if the table has a primary key, how many columns after the keys complete it
   */
  record LookUp(int keys, Optional<Integer> restOfKey, Program condition) implements WithPartners {}

  /**
   * Gives the first rows of each key, and their ranks.
   *
   * @param window if there is one, it is part of the key, whose rows are given when it closes
   */
  record TopN(
      int keys, List<SortColumn> order, Measure.Kind rank, long limit, Optional<EventTime> window)
      implements Operator {
    @Override
    public boolean isTimed() {
      return window.isPresent();
    }
  }

  /**
   * Gives a row, and a row of its three ranks and the states of its frames.
   *
   * @param time if there is one, it is the first that rows are sorted by, or else a window that is
   *     part of the key. A row is then given once, when that has closed
   */
  record Over(
      int keys,
      List<SortColumn> order,
      List<Frame> frames,
      boolean hasRanks,
      RowLayout results,
      Optional<EventTime> time)
      implements Operator {
    public boolean isInWindows() {
      return time.filter(own -> own.column() < keys).isPresent();
    }

    /** Whether a row may depend on one of its partition that is any time older. */
    public boolean keepsPartitions() {
      return !isInWindows()
          && (hasRanks
              || frames.stream()
                  .map(Frame::extent)
                  .anyMatch(extent -> extent.isInRows() || extent.lower() == Extent.START));
    }

    @Override
    public boolean isTimed() {
      return time.isPresent();
    }
  }

  /** The aggregates over one extent. */
  record Frame(Extent extent, Folding folding) {}

  /**
   * Gives a row, and a row of its session's start and end. The column after the key is the time.
   *
   * @param time if there is one, a row is given once, when its session has closed
   */
  record Sessions(int keys, long gap, Optional<EventTime> time) implements Operator {
    public static final RowLayout BOUNDS =
        new RowLayout(Collections.nCopies(2, new Slot(SqlType.TIMESTAMP, false)), false);

    @Override
    public boolean isTimed() {
      return time.isPresent();
    }
  }

  /** Gives the rows of its second input, but keeps a key's last while its first has the key. */
  record Steady(int keys) implements Operator {}
}
