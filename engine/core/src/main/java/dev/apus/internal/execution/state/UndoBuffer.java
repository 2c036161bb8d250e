package dev.apus.internal.execution.state;

import dev.apus.internal.contracts.state.StateKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the current call has written to slots that are not flat, so that a failed call can be taken
 * back.
 */
final class UndoBuffer {
  private final List<Runnable> actions = new ArrayList<>();

  /** Tells the current call from those before it. */
  private long call = 1;

  long call() {
    return call;
  }

  /** Call it before the slot is given other content. */
  void replacing(Cell cell, StateSlot slot) {
    if (slot.shape == StateKind.Structure.VALUE) {
      replacingValue(cell, slot);
    } else {
      Object before = cell.content(slot.index);
      actions.add(() -> cell.setContent(slot.index, before));
    }
  }

  /** Most calls replace one value, so that is kept in its slot, which spares them an action. */
  void replacingValue(Cell cell, StateSlot slot) {
    slot.saveValue(call, cell);
  }

  void add(Runnable undo) {
    actions.add(undo);
  }

  void commit() {
    call++;
    actions.clear();
  }

  /** Values are keyed state, so they all belong to the call's key. */
  void rollBack(Collection<StateSlot> slots, @Nullable Cell key) {
    for (int i = actions.size() - 1; i >= 0; i--) {
      actions.get(i).run();
    }
    for (StateSlot slot : slots) {
      if (slot.hasSavedValue(call) && key != null) {
        slot.restoreSavedValue(key);
      }
    }
    commit();
  }

  boolean isEmpty(Collection<StateSlot> slots) {
    return actions.isEmpty() && slots.stream().noneMatch(slot -> slot.hasSavedValue(call));
  }
}
