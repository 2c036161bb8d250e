package dev.apus.internal.sql.physical;

import java.util.List;
import java.util.stream.Stream;

/**
 * One step of a plan.
 *
 * @param subject for people: the columns that it is keyed by, or reads
 * @param changes whether it takes rows back
 */
public record PlanStep(
    Operator operator, String subject, List<Feed> inputs, List<Program> outputs, boolean changes) {
  /** Whether it can meet an error that a later change may take back. */
  public boolean hasErrorRows() {
    Stream<Program> condition =
        operator instanceof Operator.EquiJoin join
            ? Stream.of(join.condition())
            : operator instanceof Operator.AsOf join ? Stream.of(join.condition()) : Stream.empty();
    return changes && Stream.concat(condition, outputs.stream()).anyMatch(Program::mayFail);
  }
}
