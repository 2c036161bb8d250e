package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.Program;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a join of some kind gives for its pairs, and for rows with and without a partner. */
final class JoinRules {
  static final int LEFT = 0;
  static final int RIGHT = 1;

  private final JoinKind kind;
  private final int[] strictKeys;

  /** Null if all rows with one key are partners. */
  private final @Nullable Evaluator condition;

  private final RowCollector out;

  JoinRules(OperatorContext context, JoinKind kind, List<Integer> strictKeys, Program condition) {
    this.kind = kind;
    this.strictKeys = strictKeys.stream().mapToInt(Integer::intValue).toArray();
    this.condition = condition.conditions().isEmpty() ? null : context.linker().link(condition);
    out = context.out();
  }

  static JoinRules of(OperatorContext context, Operator.EquiJoin join) {
    List<Integer> nullable =
        Lists.filter(
            join.strictKeys(),
            key -> context.inputs().stream().anyMatch(input -> input.slot(key).isNullable()));
    return new JoinRules(context, join.kind(), nullable, join.condition());
  }

  /** Whether it matters to the result if a row of this side has a partner. */
  boolean tracks(int side) {
    return side == LEFT ? kind != JoinKind.INNER : kind == JoinKind.FULL;
  }

  /** Whether the result has anything of this side's rows. */
  boolean shows(int side) {
    return side == LEFT || kind.givesPairs();
  }

  boolean hasNullKey(Tuple row) {
    for (int key : strictKeys) {
      if (row.get(key) == null) {
        return true;
      }
    }
    return false;
  }

  /** Gives a row of one side and a row of the other if they are partners, and says if they are. */
  boolean pair(int side, Tuple row, Tuple other, long weight) {
    return pairAt(RowCollector.OWN_TIME, side, row, other, weight);
  }

  boolean pairAt(long time, int side, Tuple row, Tuple other, long weight) {
    Tuple left = side == LEFT ? row : other;
    Tuple right = side == LEFT ? other : row;
    if (condition != null && out.evaluate(condition, left, right, 0, weight) == null) {
      return false;
    }
    if (kind.givesPairs()) {
      out.emitAt(time, left, right, 1, weight);
    }
    return true;
  }

  /** Unlike {@link #pair}, this gives no row, and throws an error of the condition as it is. */
  boolean arePartners(Tuple left, Tuple right) {
    return condition == null || condition.apply(left, right, 0, 1) != null;
  }

  /** Gives what follows from a row having a partner or none. */
  void judge(int side, Tuple row, boolean hasPartner, long weight) {
    judgeAt(RowCollector.OWN_TIME, side, row, hasPartner, weight);
  }

  void judgeAt(long time, int side, Tuple row, boolean hasPartner, long weight) {
    boolean isGiven = kind == JoinKind.MARK || hasPartner == (kind == JoinKind.SEMI);
    if (tracks(side) && isGiven) {
      out.emitAt(
          time, side == LEFT ? row : null, side == LEFT ? null : row, hasPartner ? 1 : 0, weight);
    }
  }
}
