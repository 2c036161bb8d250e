package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.apus.ApusException;
import dev.apus.internal.graph.Port;
import dev.apus.internal.graph.Step;
import dev.apus.internal.graph.StepKind;
import dev.apus.internal.text.Digests;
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
      Object value, int cause, List<Integer> parents, String parentId, String suffix) {}

  private static final Comparator<Child> BY_NAME =
      Comparator.comparing(Child::parents, Lineage::compareParents).thenComparing(Child::suffix);

  private final Step step;
  private final Port port;
  private final List<Child> children = new ArrayList<>();
  private final Map<List<Integer>, Integer> ordinals = new HashMap<>();

  Lineage(Step step, Port port) {
    this.step = step;
    this.port = port;
  }

  void add(Object value, int cause, int parent, Records input) {
    add(value, cause, List.of(parent), input.id(parent));
  }

  void addMerged(Object value, int cause, List<Integer> parents, Records input) {
    List<Integer> sorted = parents.stream().sorted().toList();
    String all = sorted.stream().map(input::id).collect(joining("\n"));
    add(value, cause, sorted, Digests.of(all.getBytes(StandardCharsets.UTF_8)));
  }

  void moveInto(Records records) {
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

  static String id(String parentId, Step step, Port port, String suffix) {
    return parentId + "/" + step.name() + "." + port.name() + ":" + suffix;
  }

  private void add(Object value, int cause, List<Integer> parents, String parentId) {
    Function<Object, String> custom = port.idSuffix();
    String suffix =
        custom == null
            ? String.valueOf(ordinals.merge(parents, 1, Integer::sum) - 1)
            : custom.apply(value);
    children.add(
        new Child(
            value, cause, parents, parentId, requireNonNull(suffix, "An id's suffix was null")));
  }

  private static int compareParents(List<Integer> a, List<Integer> b) {
    return Arrays.compare(a.toArray(Integer[]::new), b.toArray(Integer[]::new));
  }

  private String idOf(Child child) {
    boolean isSourceRecord = step.kind() == StepKind.SOURCE && step.options().passthrough();
    return isSourceRecord ? child.parentId : id(child.parentId, step, port, child.suffix);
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
