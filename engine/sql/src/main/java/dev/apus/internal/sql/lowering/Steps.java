package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.Feed;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.PlanStep;
import dev.apus.internal.sql.physical.Program;
import java.util.ArrayList;
import java.util.List;

/** The steps of a plan so far. Work that a query asks for twice is done by one step. */
final class Steps {
  private final List<PlanStep> steps = new ArrayList<>();

  /** Returns the step's index. */
  int add(Operator operator, String subject, List<Feed> inputs, boolean changes) {
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).inputs().equals(inputs) && steps.get(i).operator().equals(operator)) {
        return i;
      }
    }
    steps.add(new PlanStep(operator, subject, inputs, new ArrayList<>(), changes));
    return steps.size() - 1;
  }

  Feed.Port output(int step, Program program) {
    List<Program> outputs = steps.get(step).outputs();
    if (!outputs.contains(program)) {
      outputs.add(program);
    }
    return new Feed.Port(step, outputs.indexOf(program));
  }

  PlanStep get(int step) {
    return steps.get(step);
  }

  List<PlanStep> all() {
    return List.copyOf(steps);
  }

  /** Says for people what a step is keyed by. */
  static String by(List<? extends Expr> keys) {
    List<String> names =
        Lists.map(
            keys,
            key ->
                key.refs()
                    .map(Ref::name)
                    .filter(name -> !name.isEmpty())
                    .findFirst()
                    .orElse("an expression"));
    return names.isEmpty() ? "" : "by " + String.join(", ", names);
  }
}
