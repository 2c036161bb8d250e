package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.Output;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.graph.Projecting;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Linker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.state.States;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an operator is set up with.
 *
 * @param late for each input, where a timed operator puts the rows that come too late
 */
public record OperatorContext(
    Wiring<Object> step,
    List<RowLayout> inputs,
    StepKeys keys,
    Linker linker,
    RowCollector out,
    List<Output<Tuple>> late) {
  public static final List<String> INPUTS = List.of("first", "second");

  /** Makes the step run an operator. */
  public void setUp(Operator operator) {
    if (operator.isTimed()) {
      step.requireEventTime();
    }
    if (operator instanceof Operator.Latest latest) {
      LatestOperator.setUp(this, latest);
    } else if (operator instanceof Operator.Aggregate aggregate) {
      new AggregateOperator(this, aggregate).setUp();
    } else if (operator instanceof Operator.WindowedAggregate windows) {
      new WindowAggregateOperator(this, windows).setUp();
    } else if (operator instanceof Operator.ClockAggregate windows) {
      new ClockAggregateOperator(this, windows).setUp();
    } else if (operator instanceof Operator.BucketAggregate windows) {
      new BucketAggregateOperator(this, windows).setUp();
    } else if (operator instanceof Operator.BucketJoin join) {
      new BucketJoinOperator(this, join).setUp();
    } else if (operator instanceof Operator.SessionAggregate sessions) {
      new SessionAggregateOperator(this, sessions).setUp();
    } else if (operator instanceof Operator.EquiJoin join) {
      if (join.isTimed()) {
        new IntervalJoinOperator(this, join).setUp();
      } else {
        new JoinOperator(this, join).setUp();
      }
    } else if (operator instanceof Operator.AsOf join) {
      if (join.isTimed()) {
        new TimedAsOfOperator(this, join).setUp();
      } else {
        new AsOfOperator(this, join).setUp();
      }
    } else if (operator instanceof Operator.LookUp lookUp) {
      new LookUpOperator(this, lookUp).setUp();
    } else if (operator instanceof Operator.TopN top) {
      new TopOperator(this, top).setUp();
    } else if (operator instanceof Operator.Over over) {
      new OverOperator(this, over).setUp();
    } else if (operator instanceof Operator.Sessions sessions) {
      new SessionsOperator(this, sessions).setUp();
    } else {
      SteadyOperator.setUp(this);
    }
  }

  TupleClass tuples(int input) {
    return TupleClass.of(inputs.get(input));
  }

  <T> ValueHandle<T> value(String name, Codec<T> codec) {
    return (ValueHandle<T>) step.register(States.value(name, codec));
  }

  void onRun(Handler<KeyRun> handler) {
    wiring().onRun(out.around(handler));
  }

  void onRow(int input, Handler<Tuple> handler) {
    step.on(Inlet.named(INPUTS.get(input)), out.around(handler));
  }

  /** The same, for a handler that gives one row for each. See {@link RowCollector#withShortCut}. */
  void onRow(
      int input, Handler<Tuple> handler, Function<Evaluator, Projecting.Preparation> shortCut) {
    step.on(
        Inlet.named(INPUTS.get(input)),
        out.withShortCut(Unchecked.cast(handler), Object.class, shortCut));
  }

  /** Handles the rows of an input one by one, but for those that are late. */
  void onTimelyRow(int input, Handler<Tuple> handler) {
    step.<Tuple>on(
        Inlet.named(INPUTS.get(input)),
        row -> {
          if (step.isLate()) {
            late.get(input).emit(row);
          } else {
            handler.handle(row);
          }
        });
  }

  /** A row of a run, or null if it is late. */
  @Nullable Tuple timely(KeyRun run, int index) {
    return timely(run, index, row -> 1);
  }

  /** The same, for partial results. A late one counts as all the rows that it was made of. */
  @Nullable Tuple timely(KeyRun run, int index, ToLongFunction<Tuple> rowsIn) {
    Tuple row = (Tuple) run.get(index);
    if (late.isEmpty() || !run.isLate(index)) {
      return row;
    }
    for (long rows = rowsIn.applyAsLong(row); rows > 0; rows--) {
      late.get(run.inputOf(index)).emit(row);
    }
    return null;
  }

  /** The rows of a run that came by one input. */
  static List<Tuple> rowsOf(KeyRun run, int input) {
    List<Tuple> rows = new ArrayList<>();
    for (int i = 0; i < run.size(); i++) {
      if (run.inputOf(i) == input) {
        rows.add((Tuple) run.get(i));
      }
    }
    return rows;
  }

  /** The greatest value of a column that the watermark has closed. */
  long closed(EventTime time) {
    return time.closedBy(step.watermark() - 1);
  }

  AbstractWiring wiring() {
    return (AbstractWiring) step;
  }
}
