package dev.apus.dashboard;

import dev.apus.JobStatus;
import dev.apus.StepStatus;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Finds the steps that others wait for, and that wait for none themselves. */
final class Bottleneck {
  private static final double HIGH_BACK_PRESSURE = 0.5;

  private final List<JobStatus> samples;
  private final List<StepStatus> steps;

  /** The samples are of consecutive seconds, the latest last. */
  Bottleneck(List<JobStatus> samples) {
    this.samples = samples;
    steps = samples.get(samples.size() - 1).steps();
  }

  /** The names of the steps that may be the slow one, since the figures cannot always tell. */
  List<String> steps() {
    List<StepStatus> waiting = steps.stream().filter(this::waits).toList();
    Stream<StepStatus> suspects =
        waiting.isEmpty()
            ? steps.stream().filter(step -> mostly(step, (status, then) -> then.hasBacklog()))
            : waiting.stream()
                .filter(step -> awaitedBy(step).noneMatch(this::waits))
                .flatMap(step -> Stream.concat(fusedSinksOf(step), awaitedBy(step)))
                .filter(this::mayBeBehind);
    return suspects.map(StepStatus::name).distinct().toList();
  }

  private boolean waits(StepStatus step) {
    return mostly(step, (status, then) -> then.backPressure() >= HIGH_BACK_PRESSURE);
  }

  /** A step without a ledger passes the wait on, and shows none of its own. */
  private Stream<StepStatus> awaitedBy(StepStatus host) {
    List<String> own = runBy(host).map(StepStatus::name).toList();
    return steps.stream()
        .filter(step -> !own.contains(step.name()))
        .filter(step -> step.inputs().stream().anyMatch(input -> own.contains(input.step())))
        .flatMap(
            step ->
                step.kind() == StepStatus.Kind.SWIFT_MAP && step.commits() == 0
                    ? Stream.concat(Stream.of(step), awaitedBy(step))
                    : Stream.of(step));
  }

  private Stream<StepStatus> fusedSinksOf(StepStatus host) {
    return runBy(host).filter(step -> step.kind() == StepStatus.Kind.SINK);
  }

  private Stream<StepStatus> runBy(StepStatus host) {
    return steps.stream().filter(step -> step.runsIn().equals(host.name()));
  }

  /** Only a sink counts what it has done. Another step counts what it was sent. */
  private boolean mayBeBehind(StepStatus step) {
    return mostly(
        step,
        (status, then) ->
            then.inputs().stream()
                    .mapToLong(input -> status.emitted(input.step(), input.output()))
                    .sum()
                > (then.kind() == StepStatus.Kind.SINK ? then.recordsOut() : 0));
  }

  private boolean mostly(StepStatus step, BiPredicate<JobStatus, StepStatus> holds) {
    int index = steps.indexOf(step);
    return 2
            * samples.stream()
                .filter(status -> holds.test(status, status.steps().get(index)))
                .count()
        > samples.size();
  }
}
