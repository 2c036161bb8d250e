package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.logical.Extent;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Operator.Over}. In general a change makes it compute its partition again. In event
 * time it computes each row once, from the last rows and the totals of those before.
 */
final class OverOperator {
  private static final List<Measure.Kind> RANKS =
      List.of(Measure.Kind.ROW_NUMBER, Measure.Kind.RANK, Measure.Kind.DENSE_RANK);

  /**
   * What is kept of the rows that have been given.
   *
   * @param recent those that a frame may still have, in order
   * @param totals for each frame, the state of the rows before those
   */
  private record History(long rows, long places, List<Tuple> recent, List<Tuple> totals) {}

  /** Replays depend on this. */
  private static final int ROWS_PER_FIRING = 1 << 16;

  private final OperatorContext context;
  private final Operator.Over over;
  private final RowOrder peers;
  private final List<Folder> folders;
  private final TupleClass results;
  private final SortedRows rows;
  private final History none;

  OverOperator(OperatorContext context, Operator.Over over) {
    this.context = context;
    this.over = over;
    peers = new RowOrder(context.inputs().get(0), over.order());
    folders = Lists.map(over.frames(), frame -> new Folder(context, frame.folding()));
    results = TupleClass.of(over.results());
    rows = new SortedRows(context, "rows", 0, over.order());
    none = new History(0, 0, List.of(), Lists.map(folders, folder -> folder.empty));
  }

  void setUp() {
    if (over.time().isEmpty()) {
      context.wiring().takeLongTurns();
      context.onRun(
          run -> {
            giveAll(-1);
            OperatorContext.rowsOf(run, 0).forEach(rows::add);
            giveAll(1);
          });
      return;
    }
    EventTime time = over.time().get();
    EarliestTimer timer =
        over.isInWindows()
            ? new EarliestTimer(context, this::closeWindow)
            : new Running(time).timer;
    context.onRun(
        run -> {
          for (int i = 0; i < run.size(); i++) {
            Tuple row = context.timely(run, i);
            if (row != null) {
              rows.add(row);
              timer.fireBy(time.closing(row.getLong(time.column())));
            }
          }
        });
  }

  private void closeWindow() {
    giveAll(1);
    rows.clear();
  }

  private void giveAll(long weight) {
    compute(
        none,
        StoredRow.expanded(rows.all()),
        (row, result) -> context.out().emit(row, result, 0, weight));
  }

  /** Gives each of some new rows its results, and returns the history that follows. */
  private History compute(History history, List<Tuple> added, BiConsumer<Tuple, Tuple> out) {
    if (added.isEmpty()) {
      return history;
    }
    List<Tuple> all = Lists.concat(history.recent, added);
    List<Frames> frames =
        Lists.zip(
            over.frames(),
            folders,
            (frame, folder) -> new Frames(frame.extent(), folder, all, peers, over.order()));
    Ranks ranks = new Ranks(peers, history.rows, history.places);
    for (int i = history.recent.size(); i < all.size(); i++) {
      List<@Nullable Object> values = new ArrayList<>();
      ranks.next(all.get(i));
      RANKS.forEach(kind -> values.add(ranks.get(kind)));
      for (int frame = 0; frame < frames.size(); frame++) {
        Tuple state = afterTotal(history, frame, frames.get(frame).of(i));
        Collections.addAll(values, folders.get(frame).states.valuesOf(state));
      }
      out.accept(all.get(i), results.create(values.toArray()));
    }
    int kept = frames.stream().mapToInt(Frames::firstNeeded).min().orElse(all.size());
    return new History(
        ranks.get(Measure.Kind.ROW_NUMBER),
        ranks.get(Measure.Kind.DENSE_RANK),
        all.subList(kept, all.size()),
        IntStream.range(0, frames.size())
            .mapToObj(frame -> afterTotal(history, frame, frames.get(frame).between(0, kept)))
            .toList());
  }

  private Tuple afterTotal(History history, int frame, Tuple state) {
    boolean isFromStart = over.frames().get(frame).extent().lower() == Extent.START;
    return isFromStart ? folders.get(frame).merge(history.totals.get(frame), state) : state;
  }

  /** Gives rows as the watermark passes them. */
  private final class Running {
    private final EventTime time;
    private final ValueState<Long> rowCount = context.value("row-count", Codec.LONG);
    private final ValueState<Long> placeCount = context.value("place-count", Codec.LONG);
    private final ListState<Tuple> recent =
        context.step().register(States.list("recent", context.tuples(0)));
    private final List<ValueState<Tuple>> totals = new ArrayList<>();
    private final EarliestTimer timer = new EarliestTimer(context, this::fire);

    Running(EventTime time) {
      this.time = time;
      folders.forEach(folder -> totals.add(context.value("total." + totals.size(), folder.states)));
    }

    private void fire() {
      List<StoredRow> due = rows.upTo(context.closed(time), ROWS_PER_FIRING);
      due.forEach(rows::remove);
      History before =
          new History(
              rowCount.orElse(0L),
              placeCount.orElse(0L),
              recent.get(),
              Lists.zip(totals, none.totals, ValueState::orElse));
      History after =
          compute(
              before,
              StoredRow.expanded(due),
              (row, result) -> context.out().emitAt(closingOf(row, 0), row, result, 0, 1));
      rows.firstTime().ifPresent(first -> timer.fireBy(time.closing(first)));
      recent.set(after.recent);
      if (over.keepsPartitions()) {
        rowCount.set(after.rows);
        placeCount.set(after.places);
        IntStream.range(0, totals.size()).forEach(i -> totals.get(i).set(after.totals.get(i)));
      } else if (!after.recent.isEmpty()) {
        freeAfter(after.recent.get(after.recent.size() - 1));
      }
    }

    /** Frees the last rows once no frame can reach back to them. */
    private void freeAfter(Tuple last) {
      long reach =
          over.frames().stream().mapToLong(frame -> -frame.extent().lower()).max().orElse(0);
      long next = rows.firstTime().orElse(Long.MAX_VALUE);
      if (closingOf(last, reach) < context.step().watermark() && next > context.closed(time)) {
        recent.clear();
      } else if (next > context.closed(time)) {
        timer.fireBy(closingOf(last, reach));
      }
    }

    private long closingOf(Tuple row, long later) {
      return time.closing(row.getLong(time.column()) + later);
    }
  }
}
