package dev.apus.internal.sql.operator;

import dev.apus.KeyValue;
import dev.apus.function.Handler;
import dev.apus.function.Output;
import dev.apus.internal.model.graph.Projecting;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.RecordMaker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.function.EvaluationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step's programs on what its operator gives. Changes are held until the call ends, when
 * those that cancel out are dropped. Additions leave first, so that a row which is updated is never
 * missing further on.
 */
public final class RowCollector {
  /** Stands for the event time of the current record or timer. */
  static final long OWN_TIME = Long.MIN_VALUE;

  private static final int FEW_PAIRS = 256;

  /** One output of the step. */
  public static final class Target {
    private final Evaluator program;
    private final Output<Object> out;

    /** Null unless the step takes rows back. It makes what is emitted of a tuple. */
    private final @Nullable RecordMaker finish;

    private final List<Tuple> added = new ArrayList<>();
    private final List<Tuple> removed = new ArrayList<>();

    public Target(Evaluator program, Output<Object> out, @Nullable RecordMaker finish) {
      this.program = program;
      this.out = out;
      this.finish = finish;
    }
  }

  private final String query;
  private final Target[] targets;
  private final @Nullable Output<KeyValue<String, Long>> errors;
  private final boolean callsUserCode;

  /** Without an output for errors, the first fails the job. */
  public RowCollector(
      String query,
      List<Target> targets,
      @Nullable Output<KeyValue<String, Long>> errors,
      boolean callsUserCode) {
    this.callsUserCode = callsUserCode;
    this.query = query;
    this.targets = targets.toArray(Target[]::new);
    this.errors = errors;
  }

  /** Makes a handler of code that emits here. */
  public <T> Handler<T> around(Handler<T> handler) {
    if (Stream.of(targets).allMatch(target -> target.finish == null)) {
      return handler;
    }
    return value -> {
      try {
        handler.handle(value);
        flush();
      } finally {
        for (Target target : targets) {
          target.added.clear();
          target.removed.clear();
        }
      }
    };
  }

  /**
   * Gives a handler that emits one row here a short cut, if there is just one program for that row.
   *
   * @param only see {@link Projecting}
   * @param shortCut runs the program as the handler has it run
   */
  public Handler<Object> withShortCut(
      Handler<Object> handler,
      Class<?> only,
      Function<Evaluator, Projecting.Preparation> shortCut) {
    return targets.length == 1 && targets[0].finish == null && !callsUserCode
        ? new Projecting(handler, only, shortCut.apply(targets[0].program), targets[0].out)
        : around(handler);
  }

  public void emit(@Nullable Object first, @Nullable Object second, long number, long weight) {
    emitAt(OWN_TIME, first, second, number, weight);
  }

  /** For a result that only grows, with an event time. */
  void emitAt(
      long time, @Nullable Object first, @Nullable Object second, long number, long weight) {
    for (Target target : targets) {
      Object row =
          evaluate(target.program, first, second, number, target.finish == null ? 1 : weight);
      if (row == null) {
        continue;
      }
      if (target.finish != null) {
        (weight > 0 ? target.added : target.removed).add((Tuple) row);
        continue;
      }
      for (long copy = 0; copy < weight; copy++) {
        if (time == OWN_TIME) {
          target.out.emit(row);
        } else {
          target.out.emitAt(time, row);
        }
      }
    }
  }

  /** Returns null if the program gives no row, or fails. The error then has the row's weight. */
  @Nullable Object evaluate(
      Evaluator program,
      @Nullable Object first,
      @Nullable Object second,
      long number,
      long weight) {
    try {
      return program.apply(first, second, number, weight);
    } catch (EvaluationException e) {
      String problem = String.valueOf(e.getMessage());
      if (errors == null) {
        throw EvaluationException.failureOf(query, problem);
      }
      errors.emit(new KeyValue<>(problem, weight));
      return null;
    }
  }

  private void flush() {
    for (Target target : targets) {
      RecordMaker finish = target.finish;
      if (finish == null) {
        continue;
      }
      if (!target.added.isEmpty() && !target.removed.isEmpty()) {
        cancel(target.added, target.removed);
      }
      for (Tuple row : target.added) {
        emitUnlessIdle(target.out, finish, row);
      }
      for (Tuple row : target.removed) {
        emitUnlessIdle(target.out, finish, row);
      }
    }
  }

  private static void emitUnlessIdle(Output<Object> out, RecordMaker finish, Tuple row) {
    if (row.weight != 0) {
      out.emit(finish.make(row));
    }
  }

  private static void cancel(List<Tuple> added, List<Tuple> removed) {
    if ((long) added.size() * removed.size() <= FEW_PAIRS) {
      // Most pairs differ in their first number, where a hash would read all their text.
      for (Tuple row : removed) {
        for (Tuple other : added) {
          if (other.equals(row)) {
            offset(other, row);
          }
        }
      }
      return;
    }
    Map<Tuple, Tuple> distinct = new HashMap<>();
    for (Tuple row : added) {
      Tuple first = distinct.putIfAbsent(row, row);
      if (first != null) {
        first.addWeight(row.weight);
        row.addWeight(-row.weight);
      }
    }
    for (Tuple row : removed) {
      Tuple equal = distinct.get(row);
      if (equal != null) {
        offset(equal, row);
      }
    }
  }

  private static void offset(Tuple added, Tuple removed) {
    long common = Math.min(added.weight, -removed.weight);
    added.addWeight(-common);
    removed.addWeight(common);
  }
}
