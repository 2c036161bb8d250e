package dev.apus.internal.protocol.migration;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.ListContent;
import dev.apus.internal.execution.state.MapContent;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.model.graph.PartitionAssignment;
import java.util.List;
import java.util.Objects;

/** Shares operator state out among the subtasks of a new generation, each kind by its own rule. */
final class OperatorStateRepartitioner {
  /** Subtasks that keep all of a union multiply it at every start, and must be stopped in time. */
  static final int MAX_UNION_ELEMENTS = 100_000;

  private static final long MAX_UNION_HEAP_BYTES = 64 << 20;

  private OperatorStateRepartitioner() {}

  /** One new subtask's operator cell, given those of all the old ones in order. */
  static Cell of(
      String step,
      List<StateSlot> slots,
      List<Cell> old,
      int subtask,
      int parallelism,
      PartitionAssignment assignment) {
    List<StateSlot> own = slots.stream().filter(slot -> !slot.keyed).toList();
    Cell cell = Cell.ofOperator(own.size());
    for (StateSlot slot : own) {
      List<Object> contents =
          old.stream().map(from -> from.content(slot.index)).filter(Objects::nonNull).toList();
      Object share =
          switch (slot.descriptor.kind()) {
            case OPERATOR_LIST ->
                old.size() == parallelism
                    ? old.get(subtask).content(slot.index)
                    : new ListContent(slot, piece(joined(contents), subtask, parallelism));
            case UNION_LIST -> union(step, slot, joined(contents));
            case BROADCAST -> contents.isEmpty() ? null : contents.get(0);
            case PARTITIONS -> partitions(contents, subtask, parallelism, assignment);
            default ->
                throw new IllegalArgumentException(
                    slot.descriptor.kind() + " is not operator state");
          };
      cell.setContent(slot.index, share);
    }
    return cell;
  }

  private static List<Object> joined(List<Object> lists) {
    return lists.stream().flatMap(list -> ((ListContent) list).elements().stream()).toList();
  }

  /** Contiguous pieces, of which the first few are one longer. */
  private static List<Object> piece(List<Object> all, int subtask, int parallelism) {
    int least = all.size() / parallelism;
    int longer = all.size() % parallelism;
    int first = subtask * least + Math.min(subtask, longer);
    return all.subList(first, first + least + (subtask < longer ? 1 : 0));
  }

  private static ListContent union(String step, StateSlot slot, List<Object> all) {
    Codec<Object> codec = slot.descriptor.codec();
    if (all.size() > MAX_UNION_ELEMENTS
        || all.stream().mapToLong(element -> codec.toBytes(element).length).sum()
            > MAX_UNION_HEAP_BYTES) {
      throw new ApusException(
          ("Union state '%s' of step '%s' has grown to %d elements, past the limit of %d elements or %d MiB. Each subtask"
                  + " must keep only its own, in onNewGeneration. Register it under a new name, and drop this one with Pipeline.dropState.")
              .formatted(
                  slot.descriptor.name(),
                  step,
                  all.size(),
                  MAX_UNION_ELEMENTS,
                  MAX_UNION_HEAP_BYTES >> 20));
    }
    return new ListContent(slot, all);
  }

  private static MapContent partitions(
      List<Object> maps, int subtask, int parallelism, PartitionAssignment assignment) {
    MapContent own = new MapContent();
    for (Object map : maps) {
      own.putAll(
          (MapContent) map,
          name -> assignment.ownerOf(Codec.STRING.fromBytes(name), parallelism) == subtask);
    }
    return own;
  }
}
