package dev.apus.internal.execution.source;

import dev.apus.connector.SourceContext;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.PartitionAssignment;
import dev.apus.internal.model.graph.PartitionState;
import dev.apus.internal.model.graph.Step;
import dev.apus.state.MapState;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** See {@link SourceContext}. */
public record ReaderContext(
    Graph graph,
    Step definition,
    int subtask,
    int parallelism,
    PartitionAssignment assignment,
    int edition,
    MapState<String, PartitionState> stored,
    MapState<String, Long> goneSince)
    implements SourceContext<Object> {
  @Override
  public String job() {
    return graph.name();
  }

  @Override
  public String step() {
    return definition.name();
  }

  @Override
  public boolean owns(String partition) {
    return assignment.ownerOf(partition, parallelism) == subtask;
  }

  @Override
  public Map<String, Object> positions() {
    return positionsOf(name -> !goneSince.contains(name));
  }

  @Override
  public Map<String, Object> positionsOfGone() {
    return positionsOf(goneSince::contains);
  }

  @Override
  public boolean areRejectsRead() {
    return graph.isRead(definition, Step.DEAD_LETTERS) || definition.options().dropsRejected();
  }

  private Map<String, Object> positionsOf(Predicate<String> isWanted) {
    Map<String, Object> positions = new HashMap<>();
    for (Map.Entry<String, PartitionState> entry : stored.entries()) {
      if (isWanted.test(entry.getKey())) {
        entry.getValue().position().ifPresent(position -> positions.put(entry.getKey(), position));
      }
    }
    return positions;
  }
}
