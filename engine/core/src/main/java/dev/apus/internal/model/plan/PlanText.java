package dev.apus.internal.model.plan;

import static java.util.stream.Collectors.joining;

import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.sharding.KeyGroups;
import java.util.stream.Stream;

/**
 * A plan for people to read: as text, or as a Mermaid flowchart. Names need no escaping in either.
 */
public record PlanText(Plan plan) {
  /** For a new job on this machine. */
  public static PlanText of(Graph graph, int cores) {
    int parallelism = graph.parallelism() > 0 ? graph.parallelism() : cores;
    return new PlanText(
        Plan.of(
            graph,
            1,
            new KeyGroups(KeyGroups.DEFAULT),
            Planner.parallelism(graph, parallelism, Forwarding.IN_ORDER),
            Forwarding.IN_ORDER,
            Planner.sinksToFuse(graph, graph.keepsHistory(/* byDefault= */ false))));
  }

  public String text() {
    StringBuilder out = new StringBuilder();
    for (Stage stage : plan.stages()) {
      out.append(heading(stage)).append('\n');
      for (Step step : stage.steps()) {
        out.append("  ").append(step.name()).append(": ").append(classOf(step));
        out.append(step.keys() == null ? "" : ", keyed by " + step.keys().schema()).append('\n');
        details(step).forEach(line -> out.append("    ").append(line).append('\n'));
      }
    }
    return out.toString();
  }

  public String mermaid() {
    StringBuilder out = new StringBuilder("flowchart LR\n");
    for (Stage stage : plan.stages()) {
      out.append("  subgraph stage_")
          .append(node(stage.name()))
          .append("[\"")
          .append(heading(stage))
          .append("\"]\n");
      for (Step step : stage.steps()) {
        String states =
            step.states().stream()
                .filter(state -> state.kind().isUsers())
                .map(state -> "<br>state " + state.name())
                .collect(joining());
        out.append("    ")
            .append(node(step.name()))
            .append("[\"")
            .append(step.name())
            .append("<br>")
            .append(classOf(step))
            .append(states)
            .append("\"]\n");
      }
      out.append("  end\n");
    }
    for (Step step : plan.graph().steps()) {
      step.feeds()
          .forEach(
              feed ->
                  out.append("  ")
                      .append(node(feed.step()))
                      .append(" -->|\"")
                      .append(outputOf(feed))
                      .append(routingOf(feed))
                      .append("\"| ")
                      .append(node(step.name()))
                      .append('\n'));
    }
    return out.toString();
  }

  private static Stream<String> details(Step step) {
    Stream<String> inputs =
        step.inputs().stream()
            .flatMap(
                input ->
                    input.feeds().stream()
                        .map(
                            feed ->
                                "input "
                                    + input.name()
                                    + " from "
                                    + feed.step()
                                    + "."
                                    + outputOf(feed)
                                    + routingOf(feed)));
    Stream<String> states =
        step.states().stream()
            .filter(state -> state.kind().isUsers())
            .map(state -> "state " + state.name() + ": " + state.schema());
    Stream<String> outputs =
        step.ports().stream()
            .filter(port -> !port.name().equals(Step.DEAD_LETTERS))
            .map(
                port ->
                    "output "
                        + port.name()
                        + ": "
                        + port.codec().schema()
                        + (port.timed() ? ", with event time" : ""));
    return Stream.of(inputs, states, outputs).flatMap(lines -> lines);
  }

  private String heading(Stage stage) {
    boolean hasLanes = !plan.edgesFrom(stage).isEmpty();
    String writes =
        switch (stage.kind()) {
          case SOURCE -> hasLanes ? "the ranges read" : "its positions";
          case RELAY -> "nothing";
          case SWIFT -> "its order and state";
          case TRANSFORM -> hasLanes ? "its state and output" : "its state";
          case SINK -> "what it staged";
        };
    boolean hasFusedSink = stage.kind() != Stage.Kind.SINK && stage.sink().isPresent();
    return "%d x %s, storing %s"
        .formatted(
            stage.parallelism(),
            stage.steps().stream().map(Step::name).collect(joining(" + ")),
            hasFusedSink ? writes + ", with what the sink staged" : writes);
  }

  private static String classOf(Step step) {
    boolean passthrough = step.options().passthrough();
    return switch (step.kind()) {
      case SOURCE -> passthrough ? "Swift passthrough ordered source" : "Swift ordered source";
      case SWIFT_MAP ->
          switch (step.options().role()) {
            case WINDOW -> "Swift window";
            case TABLE -> "Swift table";
            case USER, LOOK_UP -> passthrough ? "Swift passthrough" : "Swift map";
          };
      case TRANSFORM -> "Transform";
      case SINK -> "sink";
    };
  }

  private static String outputOf(StreamRef feed) {
    return feed.output().equals(Step.DEAD_LETTERS) ? "dead letters" : feed.output();
  }

  private static String routingOf(StreamRef feed) {
    return switch (feed.routing().kind()) {
      case FORWARD, PINNED -> "";
      case REBALANCE -> ", rebalanced";
      case KEY -> ", by key";
      case BROADCAST -> ", broadcast";
    };
  }

  /** A step's own name could be one of Mermaid's words. */
  private String node(String step) {
    return "n" + plan.graph().steps().stream().map(Step::name).toList().indexOf(step);
  }
}
