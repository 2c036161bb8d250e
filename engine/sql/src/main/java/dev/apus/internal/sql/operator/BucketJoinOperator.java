package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;

import dev.apus.codec.Codec;
import dev.apus.function.Timers;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * See {@link Operator.BucketJoin}. Rows are only appended until their window closes, and then meet
 * in a hash join. One with too many pairs goes on in further calls, between which its results are
 * sent.
 */
final class BucketJoinOperator {
  /** How many more pairs than its bucket has rows a call may give. Replays depend on this. */
  private static final int SPARE_PAIRS = 1 << 15;

  private final OperatorContext context;
  private final EventTime end;
  private final JoinRules rules;
  private final List<ListState<Tuple>> sides = new ArrayList<>();
  private final List<Function<Tuple, Object>> keys = new ArrayList<>();

  /** How many of the left rows have been joined. */
  private final ValueState<Integer> done;

  private final Timers timers;

  BucketJoinOperator(OperatorContext context, Operator.BucketJoin join) {
    this.context = context;
    end = join.end();
    // A right row with a null that matches nothing is never sent here.
    rules = new JoinRules(context, join.kind(), List.of(), join.condition());
    StepKeys shared = new StepKeys(context.inputs(), join.columns());
    for (int side : List.of(LEFT, RIGHT)) {
      String name = OperatorContext.INPUTS.get(side);
      sides.add(context.step().register(States.list(name, context.tuples(side))));
      keys.add(shared.extractor(context.inputs().get(side), context.linker()));
    }
    done = context.value("done", Codec.INT);
    timers = context.step().timers();
  }

  void setUp() {
    context.onRun(this::take);
    context.wiring().takeLongTurns();
    context.step().onTimer(timer -> close(timer.time()));
  }

  private void take(KeyRun run) {
    List<List<Tuple>> added = List.of(new ArrayList<>(), new ArrayList<>());
    Tuple any = null;
    for (int i = 0; i < run.size(); i++) {
      Tuple row = context.timely(run, i);
      if (row != null) {
        added.get(run.inputOf(i)).add(row);
        any = row;
      }
    }
    if (any != null && sides.get(LEFT).isEmpty() && sides.get(RIGHT).isEmpty()) {
      // A row that is in no window may lie between two milliseconds, and shares the earlier's
      // bucket.
      long own = any.getLong(end.column());
      timers.set(
          TimeDomain.EVENT_TIME, end.closing(own - Math.floorMod(own, TimeFunctions.MILLISECOND)));
    }
    sides.get(LEFT).addAll(added.get(LEFT));
    sides.get(RIGHT).addAll(added.get(RIGHT));
  }

  private void close(long time) {
    int lefts = sides.get(LEFT).size();
    boolean givesRows = lefts > 0 && (rules.tracks(LEFT) || !sides.get(RIGHT).isEmpty());
    int next = givesRows ? joinFrom(done.orElse(0)) : lefts;
    if (next < lefts) {
      done.set(next);
      timers.set(TimeDomain.EVENT_TIME, time);
    } else {
      done.clear();
      sides.forEach(ListState::clear);
    }
  }

  /** Returns the first left row that is yet to be joined. */
  private int joinFrom(int first) {
    Map<Object, List<Tuple>> rights = new HashMap<>();
    for (Tuple row : sides.get(RIGHT).get()) {
      rights.computeIfAbsent(keys.get(RIGHT).apply(row), unused -> new ArrayList<>(1)).add(row);
    }
    List<Tuple> lefts = sides.get(LEFT).get();
    long budget = (long) SPARE_PAIRS + lefts.size() + sides.get(RIGHT).size();
    int next = first;
    for (; next < lefts.size() && budget > 0; next++) {
      Tuple row = lefts.get(next);
      List<Tuple> others = rights.getOrDefault(keys.get(LEFT).apply(row), List.of());
      boolean hasPartner = false;
      for (int i = 0; i < others.size() && (!hasPartner || rules.shows(RIGHT)); i++) {
        hasPartner |= rules.pair(LEFT, row, others.get(i), 1);
        budget--;
      }
      rules.judge(LEFT, row, hasPartner, 1);
    }
    return next;
  }
}
