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
    return changes && programs().anyMatch(Program::mayFail);
  }

  public boolean callsUserCode() {
    return programs().anyMatch(Program::callsUserCode);
  }

  /** Those that run the query's expressions. An aggregate is given its arguments ready made. */
  private Stream<Program> programs() {
    return operator instanceof Operator.WithPartners join
        ? Stream.concat(Stream.of(join.condition()), outputs.stream())
        : outputs.stream();
  }
}
