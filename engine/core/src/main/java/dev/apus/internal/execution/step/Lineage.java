package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Names one call's Swift outputs after their parents. With a hash or a user's suffix it also puts
 * them in the order of their names, so the order in which they were emitted leaves no trace.
 */
final class Lineage {
  private record Child(
      Object value, int cause, long time, List<Integer> parents, String parentId, String suffix) {}

  /** Of siblings that are one message, the earliest comes first and is kept. */
  private static final Comparator<Child> BY_NAME =
      Comparator.comparing(Child::parents, Lineage::compareParents)
          .thenComparing(Child::suffix)
          .thenComparingLong(Child::time);

  private final StepContext context;
  private final Step step;
  private final OutputPort port;
  private final List<Child> children = new ArrayList<>();
  private final Map<List<Integer>, Integer> ordinals = new HashMap<>();

  Lineage(StepContext context, OutputPort port) {
    this.context = context;
    this.step = context.step;
    this.port = port;
  }

  void add(Object value, int cause, int parent, RecordColumns input) {
    add(value, cause, List.of(parent), input.id(parent));
  }

  void addMerged(Object value, int cause, List<Integer> parents, RecordColumns input) {
    List<Integer> sorted = parents.stream().sorted().toList();
    String all = sorted.stream().map(input::id).collect(joining("\n"));
    add(value, cause, sorted, Digests.of(all.getBytes(StandardCharsets.UTF_8)));
  }

  void moveInto(RecordColumns records) {
    if (port.idSuffix() != null) {
      children.sort(BY_NAME);
    }
    Child previous = null;
    for (Child child : children) {
      if (previous == null || !isRepeat(previous, child)) {
        records.add(child.value, child.cause);
        records.identify(() -> idOf(child));
      }
      previous = child;
    }
    discard();
  }

  void discard() {
    children.clear();
    ordinals.clear();
  }

  /** No name holds a colon and no suffix a slash, so different outputs never spell one id. */
  static String id(String parentId, StepContext context, OutputPort port, String suffix) {
    return parentId
        + "/"
        + context.nameInIds()
        + ":"
        + port.name()
        + ":"
        + suffix.replace("%", "%25").replace("/", "%2F");
  }

  private void add(Object value, int cause, List<Integer> parents, String parentId) {
    Function<Object, String> custom = port.idSuffix();
    String suffix =
        custom == null
            ? String.valueOf(ordinals.merge(parents, 1, Integer::sum) - 1)
            : custom.apply(value);
    children.add(
        new Child(
            value,
            cause,
            context.work.causes.time(cause),
            parents,
            parentId,
            requireNonNull(suffix, "An id's suffix was null")));
  }

  private static int compareParents(List<Integer> a, List<Integer> b) {
    return Arrays.compare(a.toArray(Integer[]::new), b.toArray(Integer[]::new));
  }

  private String idOf(Child child) {
    // What a plain source reads, and what the origin of a broadcast passes on, keeps its id.
    boolean isTheSameMessage =
        step.options().passthrough()
            && (step.kind() == StepKind.SOURCE
                || (step.ordered() && !step.inputs().get(0).isBroadcast()));
    return isTheSameMessage ? child.parentId : id(child.parentId, context, port, child.suffix);
  }

  private boolean isRepeat(Child previous, Child child) {
    if (!previous.parents.equals(child.parents) || !previous.suffix.equals(child.suffix)) {
      return false;
    }
    if (!Arrays.equals(port.codec().toBytes(previous.value), port.codec().toBytes(child.value))) {
      throw new ApusException(
          "Step '%s' gave the id suffix '%s' to two different outputs of one record: %s and %s. Make the suffix tell them apart."
              .formatted(step.name(), child.suffix, previous.value, child.value));
    }
    return true;
  }
}
