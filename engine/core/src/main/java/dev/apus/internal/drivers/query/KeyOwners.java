package dev.apus.internal.drivers.query;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Renames;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Renaming;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.KeyGroups;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which subtask holds a key's state, in the generation that this node last heard of. */
final class KeyOwners {
  /**
   * One subtask.
   *
   * @param state the name that it knows the state by
   * @param endGroup the key group after its last
   */
  record Owner(Address subtask, String state, int endGroup) {}

  /**
   * While builds differ, so may their names.
   *
   * @param ahead what this node's build has yet to rename
   * @param behind what the build in charge has renamed
   */
  private record Generation(JobLayout layout, Renames ahead, Renames behind) {}

  private final Graph graph;
  private volatile @Nullable Generation current;

  KeyOwners(Graph graph) {
    this.graph = graph;
  }

  void follow(JobLayout layout, Deployment deployment) {
    current = new Generation(layout, Renaming.dueIn(layout, graph), deployment.renamed());
  }

  KeyGroups groups() {
    return new KeyGroups(requireNonNull(current).layout.keyGroups());
  }

  /** Empty if the running generation has no such state, as when it is of another build. */
  Optional<Owner> ownerOf(String step, String state, int group) {
    Generation now = requireNonNull(current);
    Optional<StoredStep> stored =
        now.layout
            .step(now.ahead.oldStep(step))
            .or(() -> now.layout.step(now.behind.newStep(step)));
    return stored.flatMap(
        holder ->
            Stream.of(now.ahead.oldState(step, state), now.behind.newState(holder.name(), state))
                .filter(holder::hasState)
                .findFirst()
                .map(name -> ownerOf(now.layout, holder, name, group)));
  }

  private Owner ownerOf(JobLayout layout, StoredStep step, String state, int group) {
    int subtask = groups().ownerOf(group, step.parallelism());
    return new Owner(
        new Address(graph.name(), layout.generation(), step.name(), subtask),
        state,
        groups().firstOf(subtask + 1, step.parallelism()));
  }
}
