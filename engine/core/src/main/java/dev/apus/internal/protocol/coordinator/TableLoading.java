package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.model.plan.TableFeeds;
import dev.apus.internal.sharding.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows what the sources held when the job started, stage by stage, to the tables of its
 * look-ups. A stage has loaded once those before it have, and its receivers have acknowledged what
 * it made of that.
 */
final class TableLoading {
  private final Plan plan;
  private final TableFeeds tables;
  private final Set<Address> loaded = new HashSet<>();

  TableLoading(Plan plan) {
    this.plan = plan;
    tables = new TableFeeds(plan);
  }

  /** Takes in that a subtask has loaded, and returns the stages to which that is news. */
  List<Stage> hear(Address subtask) {
    Stage stage = plan.stage(subtask.computation());
    return loaded.add(subtask) && hasLoaded(stage)
        ? plan.edgesFrom(stage).stream().map(Edge::to).toList()
        : List.of();
  }

  boolean isInputLoaded(Stage stage) {
    return tables.feeds(stage) && into(stage).map(Edge::from).allMatch(this::hasLoaded);
  }

  boolean isTableLoaded(Stage stage) {
    return into(stage).filter(TableFeeds::isToTable).map(Edge::from).allMatch(this::hasLoaded);
  }

  private boolean hasLoaded(Stage stage) {
    return loaded.containsAll(plan.addresses(stage));
  }

  private Stream<Edge> into(Stage stage) {
    return plan.edges().stream().filter(edge -> edge.to().name().equals(stage.name()));
  }
}
