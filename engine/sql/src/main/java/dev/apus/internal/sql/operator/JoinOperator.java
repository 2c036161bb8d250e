package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.function.Arithmetic;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A join that keeps both its sides. Each change meets the rows of the other side. A run with too
 * many pairs goes on in continuations, between which its results are sent and committed.
 */
final class JoinOperator {
  /** The pairs that a call may try, unless one change has more. Replays depend on this. */
  private static final int BUDGET = 1 << 20;

  /** How many tries a pair of partners counts for. */
  private static final int COST_OF_PARTNERS = 32;

  private final OperatorContext context;
  private final JoinRules rules;
  private final List<JoinSide> sides = new ArrayList<>();
  private final List<ListState<Tuple>> pending = new ArrayList<>();
  private final Runnable continueLater;
  private long budget;

  JoinOperator(OperatorContext context, Operator.EquiJoin join) {
    this.context = context;
    rules = JoinRules.of(context, join);
    for (int side : List.of(LEFT, RIGHT)) {
      sides.add(JoinSide.of(context, side, rules));
      Codec<Tuple> changes = TupleClass.of(context.inputs().get(side).weighted(true));
      String name = OperatorContext.INPUTS.get(side) + ".pending";
      pending.add(context.step().register(States.list(name, changes)));
    }
    Handler<JoinOperator> resume = context.out().around(JoinOperator::resume);
    continueLater = context.wiring().onContinuation(() -> resume.handle(this));
  }

  void setUp() {
    context.onRun(this::take);
  }

  private void take(KeyRun run) {
    if (rules.hasNullKey((Tuple) run.get(0))) {
      for (int i = 0; i < run.size(); i++) {
        Tuple row = (Tuple) run.get(i);
        rules.judge(run.inputOf(i), row, /* hasPartner= */ false, row.weight);
      }
      return;
    }
    apply(
        sides.get(LEFT).prepare(OperatorContext.rowsOf(run, LEFT)),
        sides.get(RIGHT).prepare(OperatorContext.rowsOf(run, RIGHT)));
  }

  private void resume() {
    List<Tuple> lefts = pending.get(LEFT).get();
    List<Tuple> rights = pending.get(RIGHT).get();
    pending.forEach(ListState::clear);
    apply(lefts, rights);
  }

  /** The right side goes first, so that a left row is not given alone and at once taken back. */
  private void apply(List<Tuple> lefts, List<Tuple> rights) {
    budget = BUDGET;
    long[] matches = meet(RIGHT, rights, rights.isEmpty() ? List.of() : sides.get(LEFT).all());
    int rightsDone = matches.length;
    int leftsDone = 0;
    if (lefts.isEmpty() || budget <= 0) {
      sides.get(RIGHT).add(rights.subList(0, rightsDone), matches);
    } else {
      matches = meet(LEFT, lefts, sides.get(RIGHT).addAndRead(rights, matches));
      leftsDone = matches.length;
      sides.get(LEFT).add(lefts.subList(0, leftsDone), matches);
    }
    if (rightsDone < rights.size() || leftsDone < lefts.size()) {
      pending.get(RIGHT).addAll(rights.subList(rightsDone, rights.size()));
      pending.get(LEFT).addAll(lefts.subList(leftsDone, lefts.size()));
      continueLater.run();
    }
  }

  /** Returns the matches to store with each of the changes that the budget was enough for. */
  private long[] meet(int side, List<Tuple> changes, List<StoredRow> others) {
    int otherSide = LEFT + RIGHT - side;
    long[] stored = new long[changes.size()];
    long[] gained = new long[others.size()];
    int done = 0;
    for (; done < changes.size() && budget > 0; done++) {
      Tuple row = changes.get(done);
      long matches = 0;
      for (int i = 0; i < gained.length; i++) {
        StoredRow other = others.get(i);
        if (rules.pair(side, row, other.row(), Arithmetic.times(row.weight, other.weight()))) {
          matches += other.weight();
          gained[i] += row.weight;
          budget -= COST_OF_PARTNERS;
        }
      }
      budget -= gained.length;
      stored[done] = rules.tracks(side) ? matches : 0;
      rules.judge(side, row, matches > 0, row.weight);
    }
    for (int i = 0; i < gained.length && rules.tracks(otherSide); i++) {
      addMatches(otherSide, others.get(i), gained[i]);
    }
    return done == stored.length ? stored : Arrays.copyOf(stored, done);
  }

  private void addMatches(int side, StoredRow stored, long gained) {
    if (gained == 0) {
      return;
    }
    boolean hadPartner = stored.matches() > 0;
    long matches = stored.matches() + gained;
    sides.get(side).setMatches(stored, matches);
    if (hadPartner != (matches > 0)) {
      rules.judge(side, stored.row(), hadPartner, -stored.weight());
      rules.judge(side, stored.row(), !hadPartner, stored.weight());
    }
  }
}
