package dev.apus.internal.protocol.manifest;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.PartitionAssignment;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.plan.Forwarding;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Planner;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.KeyGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One generation of a job, as far as its ledgers depend on it.
 *
 * @param parallelism the job's default
 * @param assignments by source, the same in every generation
 */
public record JobLayout(
    int generation,
    int keyGroups,
    int parallelism,
    Forwarding forwarding,
    List<StoredStep> steps,
    Map<String, PartitionAssignment> assignments) {
  public static final Codec<JobLayout> CODEC =
      Codec.ofRecord(JobLayout.class, Map.of("steps", Codec.listOf(StoredStep.CODEC)));

  public JobLayout {
    checkCounts(keyGroups, steps);
  }

  /** Much is sized by these counts, and a stored layout may be damaged. */
  static void checkCounts(int keyGroups, List<StoredStep> steps) {
    if (keyGroups < 1
        || keyGroups > KeyGroups.MAX
        || steps.stream()
            .anyMatch(step -> step.parallelism() < 1 || step.parallelism() > keyGroups)) {
      throw new CodecException("The subtasks do not fit " + keyGroups + " key groups");
    }
  }

  static JobLayout of(
      Graph graph,
      int generation,
      int keyGroups,
      int parallelism,
      Forwarding forwarding,
      Map<String, PartitionAssignment> assignments,
      boolean keepsHistory) {
    Map<String, Integer> subtasks = Planner.parallelism(graph, parallelism, forwarding);
    subtasks.forEach(
        (step, count) -> {
          if (count > keyGroups) {
            throw new ApusException(
                "The parallelism of step '%s' is %d, but job '%s' has only %d key groups. Give %d or less."
                    .formatted(step, count, graph.name(), keyGroups, keyGroups));
          }
        });
    Plan plan =
        Plan.of(
            graph,
            generation,
            new KeyGroups(keyGroups),
            subtasks,
            forwarding,
            Planner.sinksToFuse(graph, keepsHistory));
    List<StoredStep> steps = new ArrayList<>();
    for (Step step : graph.steps()) {
      Stage stage =
          plan.stages().stream()
              .filter(
                  candidate ->
                      candidate.steps().stream()
                          .anyMatch(member -> member.name().equals(step.name())))
              .findFirst()
              .orElseThrow();
      steps.add(storable(StoredStep.of(graph, stage, step)));
    }
    return new JobLayout(generation, keyGroups, parallelism, forwarding, steps, assignments);
  }

  /** A type that the manifest cannot hold is refused here, where its step is known. */
  private static StoredStep storable(StoredStep step) {
    try {
      StoredStep.CODEC.toBytes(step);
      return step;
    } catch (CodecException e) {
      throw new ApusException(
          "Step '" + step.name() + "' has a type that cannot be stored. " + e.getMessage(), e);
    }
  }

  /** The plan of this layout, for a graph whose steps have the same shapes. */
  public Plan plan(Graph graph) {
    Map<String, Integer> subtasks =
        steps.stream().collect(Collectors.toMap(StoredStep::name, StoredStep::parallelism));
    return Plan.of(graph, generation, new KeyGroups(keyGroups), subtasks, forwarding, fusedSinks());
  }

  JobLayout with(int otherGeneration, int otherParallelism, List<StoredStep> otherSteps) {
    return new JobLayout(
        otherGeneration, keyGroups, otherParallelism, forwarding, otherSteps, assignments);
  }

  Set<String> fusedSinks() {
    return steps.stream()
        .filter(step -> step.kind() == StepKind.SINK && !step.hasLedger())
        .map(StoredStep::name)
        .collect(Collectors.toSet());
  }

  public Optional<StoredStep> step(String name) {
    return steps.stream().filter(step -> step.name().equals(name)).findFirst();
  }

  public PartitionAssignment assignmentOf(String step) {
    return assignments.getOrDefault(step, PartitionAssignment.NONE);
  }

  /** How many subtasks each stage has. */
  public Map<String, Integer> subtasks() {
    return steps.stream()
        .filter(step -> step.stage().equals(step.name()))
        .collect(Collectors.toMap(StoredStep::name, StoredStep::parallelism));
  }

  public List<String> ledgerIds(String job) {
    return steps.stream().flatMap(step -> ledgerIds(job, step).stream()).toList();
  }

  /** One for each subtask, or none if the step has no ledger. */
  public List<String> ledgerIds(String job, StoredStep step) {
    return IntStream.range(0, step.hasLedger() ? step.parallelism() : 0)
        .mapToObj(subtask -> new Address(job, generation, step.name(), subtask).ledgerId())
        .toList();
  }
}
