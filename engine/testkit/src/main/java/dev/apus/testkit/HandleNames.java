package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.KeyedState;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.simulation.PipelineGraphs;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Goes between handles and names. A handle counts by its names alone, so it may be from another
 * build of the same pipeline.
 */
final class HandleNames {
  private HandleNames() {}

  static String sourceOf(SourceStream<?> source) {
    return PipelineGraphs.feedsOf(source).get(0).step();
  }

  /** The one sink that takes all of a stream, and nothing else. */
  static String sinkOf(DataStream<?> stream, Graph graph) {
    Set<String> outputs = outputsOf(PipelineGraphs.feedsOf(stream).stream());
    List<String> sinks =
        graph.steps().stream()
            .filter(step -> step.sink() != null && outputsOf(step.feeds()).equals(outputs))
            .map(Step::name)
            .toList();
    if (sinks.size() != 1) {
      throw new ApusException(
          "The stream %s has the sinks %s. Give a stream that has exactly one, or a sink's name."
              .formatted(outputs, sinks));
    }
    return sinks.get(0);
  }

  static KeyedState<?, ?> stateNamed(String name, Pipeline pipeline) {
    Map<String, KeyedState<?, ?>> all = new TreeMap<>();
    pipeline.states().forEach(state -> all.put(state.step() + "/" + state.name(), state));
    List<String> ofStep =
        all.keySet().stream().filter(full -> full.startsWith(name + "/")).toList();
    if (ofStep.size() > 1) {
      throw new ApusException(
          "Step '%s' has several states. Give one of %s.".formatted(name, ofStep));
    }
    return TestPipeline.named("keyed state", ofStep.isEmpty() ? name : ofStep.get(0), all);
  }

  private static Set<String> outputsOf(Stream<StreamRef> feeds) {
    return feeds.map(StreamRef::stream).collect(Collectors.toCollection(TreeSet::new));
  }
}
