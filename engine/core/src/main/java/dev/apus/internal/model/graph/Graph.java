package dev.apus.internal.model.graph;

import dev.apus.ApusException;
import dev.apus.connector.Sink;
import dev.apus.connector.Source;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/**
 * A checked pipeline.
 *
 * @param steps each after those that feed it
 * @param parallelism 0 if the user chose none, and likewise {@code keyGroups}
 * @param dropped steps, and states as {@code step/state}, whose stored data may be deleted
 * @param lossAccepted steps whose version may change without a drain, and to which if that is said
 * @param retention how long past states stay readable, if the user has said
 * @param assignments by source, for a job that is not stored yet
 */
public record Graph(
    String name,
    List<Step> steps,
    int parallelism,
    int keyGroups,
    Map<String, String> pins,
    Set<String> dropped,
    Map<String, OptionalInt> lossAccepted,
    Repairs repairs,
    Optional<Duration> retention,
    Map<String, PartitionAssignment> assignments) {

  public Optional<Step> step(String name) {
    return steps.stream().filter(step -> step.name().equals(name)).findFirst();
  }

  /** For a name that a user has given. */
  public Step stepNamed(String step) {
    return step(step)
        .orElseThrow(
            () ->
                new ApusException(
                    "Job '%s' has no step '%s'. Its steps are %s."
                        .formatted(name, step, steps.stream().map(Step::name).toList())));
  }

  /**
   * This graph with other sources and sinks, each of which must take the same records as the old.
   */
  public Graph connectedTo(
      Function<Step, Source<Object, Object>> sources, Function<Step, Sink<Object, Object>> sinks) {
    return new Graph(
        name,
        steps.stream().map(step -> step.connectedTo(sources, sinks)).toList(),
        parallelism,
        keyGroups,
        pins,
        dropped,
        lossAccepted,
        repairs,
        retention,
        assignments);
  }

  public Graph withAssignments(Map<String, PartitionAssignment> bySource) {
    return new Graph(
        name,
        steps,
        parallelism,
        keyGroups,
        pins,
        dropped,
        lossAccepted,
        repairs,
        retention,
        bySource);
  }

  public Graph withStoredLogNames(Map<String, String> names) {
    Repairs known =
        new Repairs(repairs.renames(), repairs.initialStates(), repairs.mirrors(), names);
    return new Graph(
        name,
        steps,
        parallelism,
        keyGroups,
        pins,
        dropped,
        lossAccepted,
        known,
        retention,
        assignments);
  }

  public boolean keepsHistory(boolean byDefault) {
    return retention.map(time -> time.toMillis() > 0).orElse(byDefault);
  }

  /** Whether any step is fed by an output. */
  public boolean isRead(Step step, String output) {
    String stream = StreamRef.streamOf(step.name(), output);
    return steps.stream().flatMap(Step::feeds).map(StreamRef::stream).anyMatch(stream::equals);
  }

  /** Whether anything reads the ids of an output's records, or of records derived from them. */
  public boolean needsIds(Step step, OutputPort port) {
    return streamsWithIds().contains(StreamRef.streamOf(step.name(), port.name()));
  }

  public boolean needsInputIds(Step step) {
    return needsInputIds(step, streamsWithIds());
  }

  /** Whether a step is one of those named, or is fed by one, however indirectly. */
  public boolean isAtOrAfter(Step step, Collection<String> names) {
    Set<String> reached = new HashSet<>(names);
    for (Step next : steps) {
      if (next.feeds().anyMatch(feed -> reached.contains(feed.step()))) {
        reached.add(next.name());
      }
    }
    return reached.contains(step.name());
  }

  /** Whether a step reads dead letters or rejected rows, or is fed by one that does. */
  public boolean followsDeadLetters(Step step) {
    return isAtOrAfter(
        step,
        steps.stream()
            .filter(
                reader -> reader.feeds().map(StreamRef::output).anyMatch(Step.DEAD_LETTERS::equals))
            .map(Step::name)
            .toList());
  }

  /**
   * Whether a source that feeds a step may fall idle by the user's leave, and not only by running
   * out.
   */
  public boolean mayFallIdle(Step step) {
    return isAtOrAfter(
        step,
        steps.stream()
            .filter(source -> source.reading() != null && source.reading().mayFallIdle())
            .map(Step::name)
            .toList());
  }

  /** One pass from the sinks up. Following each path instead would double at every union. */
  private Set<String> streamsWithIds() {
    Set<String> streams = new HashSet<>();
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (needsInputIds(steps.get(i), streams)) {
        steps.get(i).feeds().map(StreamRef::stream).forEach(streams::add);
      }
    }
    return streams;
  }

  private static boolean needsInputIds(Step step, Set<String> streamsWithIds) {
    return step.readsIds()
        || (step.namesOutputsByParent()
            && !streamsWithIds.isEmpty()
            && step.ports().stream()
                .anyMatch(
                    port -> streamsWithIds.contains(StreamRef.streamOf(step.name(), port.name()))));
  }

  /** The name of the pin that says what a built-in step makes of its state. */
  public static String meaningPinOf(String step) {
    return "step '" + step + "' as";
  }
}
