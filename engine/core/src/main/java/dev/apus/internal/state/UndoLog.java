package dev.apus.internal.state;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the current call has written to slots that are not flat, so that a failed call can be taken
 * back.
 */
final class UndoLog {
  private final List<Runnable> actions = new ArrayList<>();

  /** Tells the current call from those before it. */
  private long call = 1;

  long call() {
    return call;
  }

  /** Call it before the slot is given other content. */
  void replacing(Cell cell, Slot slot) {
    if (slot.shape == StateKind.Shape.VALUE) {
      replacingValue(cell, slot);
    } else {
      Object before = cell.content(slot.index);
      actions.add(() -> cell.setContent(slot.index, before));
    }
  }

  /** Most calls replace one value, so that is kept in its slot, which spares them an action. */
  void replacingValue(Cell cell, Slot slot) {
    if (slot.replacedIn != call) {
      slot.replacedIn = call;
      slot.replaced = cell.content(slot.index);
    }
  }

  void add(Runnable undo) {
    actions.add(undo);
  }

  void commit() {
    call++;
    actions.clear();
  }

  /** Values are keyed state, so they all belong to the call's key. */
  void rollBack(Collection<Slot> slots, @Nullable Cell key) {
    for (int i = actions.size() - 1; i >= 0; i--) {
      actions.get(i).run();
    }
    for (Slot slot : slots) {
      if (slot.replacedIn == call && key != null) {
        key.setContent(slot.index, slot.replaced);
      }
    }
    commit();
  }

  boolean isEmpty(Collection<Slot> slots) {
    return actions.isEmpty() && slots.stream().noneMatch(slot -> slot.replacedIn == call);
  }
}
