package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.connector.Source;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.PartitionAssignment;
import dev.apus.internal.model.graph.Step;
import java.util.Map;
import java.util.TreeMap;

/** The first look at a job's sources, before anything is stored. */
final class SourceCheck {
  private SourceCheck() {}

  static Graph checkAndAssign(Graph graph) {
    Map<String, PartitionAssignment> assignments = new TreeMap<>();
    for (Step step : graph.steps()) {
      if (step.reading() != null) {
        assignments.put(step.name(), checkAndAssign(step.name(), step.reading().source()));
      }
    }
    return graph.withAssignments(assignments);
  }

  private static PartitionAssignment checkAndAssign(String name, Source<?, ?> source) {
    try {
      source.check();
      return PartitionAssignment.of(source.largestPartitions(PartitionAssignment.MAX_PARTITIONS));
    } catch (ApusException e) {
      throw e;
    } catch (Exception e) {
      throw new ApusException("Source '" + name + "' cannot be read: " + e, e);
    }
  }
}
