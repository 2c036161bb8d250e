package dev.apus.internal.source;

import dev.apus.connector.SourceContext;
import dev.apus.internal.graph.Deal;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.PartitionState;
import dev.apus.internal.graph.Step;
import dev.apus.state.MapState;
import java.util.HashMap;
import java.util.Map;

/** See {@link SourceContext}. */
public record ReaderContext(
    Graph graph,
    Step definition,
    int subtask,
    int parallelism,
    Deal deal,
    MapState<String, PartitionState> stored)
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
    return deal.ownerOf(partition, parallelism) == subtask;
  }

  @Override
  public Map<String, Object> positions() {
    Map<String, Object> positions = new HashMap<>();
    stored
        .entries()
        .forEach(
            entry ->
                entry.getValue().position().ifPresent(at -> positions.put(entry.getKey(), at)));
    return positions;
  }

  @Override
  public boolean areRejectsRead() {
    return graph.isRead(definition, Step.DEAD_LETTERS) || definition.options().dropsRejected();
  }
}
