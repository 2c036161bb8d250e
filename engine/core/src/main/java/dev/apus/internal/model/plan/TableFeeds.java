package dev.apus.internal.model.plan;

import dev.apus.internal.model.graph.StepRole;
import java.util.HashSet;
import java.util.Set;

/** Which stages the tables of a plan's look-ups depend on. */
public final class TableFeeds {
  private final Plan plan;
  private final Set<String> feeding = new HashSet<>();

  public TableFeeds(Plan plan) {
    this.plan = plan;
    // Edges come in the order of their receivers.
    for (int i = plan.edges().size() - 1; i >= 0; i--) {
      Edge edge = plan.edges().get(i);
      if (isToTable(edge) || feeds(edge.to())) {
        feeding.add(edge.from().name());
      }
    }
  }

  public static boolean isToTable(Edge edge) {
    return edge.to().head().options().role() == StepRole.LOOK_UP && edge.input() > 0;
  }

  /** Whether a table's changes pass through a stage. */
  public boolean feeds(Stage stage) {
    return feeding.contains(stage.name());
  }

  /** Whether every table can load while an edge is full, which stops all the stages before it. */
  public boolean mayBackUp(Edge edge) {
    return !feeds(edge.from())
        && plan.edges().stream()
            .filter(before -> before.to().name().equals(edge.from().name()))
            .allMatch(this::mayBackUp);
  }
}
