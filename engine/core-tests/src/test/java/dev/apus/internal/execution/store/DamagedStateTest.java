package dev.apus.internal.execution.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateText;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.simulation.MemorySpill;
import dev.apus.support.DamagedBytes;
import dev.apus.support.StoredJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Cells from a ledger and from the spill store, on damaged bytes. */
class DamagedStateTest {
  private static final StoredJob JOB = StoredJob.DRAINED;
  private static final String STEP = StoredJob.KEEPER;
  private static final JobLayout LAYOUT = JOB.manifest().layout();
  private static final StoredStep STORED = LAYOUT.step(STEP).orElseThrow();
  private static final List<StateDescriptor> STATES = JOB.graph().step(STEP).orElseThrow().states();
  private static final byte[] CELLS = StoredJob.cellsOf(JOB.largestCommitOf(STEP));
  private static final int ROOMY = 1 << 20;

  @Test
  void changesThatAreRecovered() {
    for (int memoryBytes : new int[] {0, ROOMY}) {
      damagedCells()
          .feed(ApusException.class, cells -> new Loaded(STATES, cells, memoryBytes).useAll());
    }
  }

  @Test
  void changesThatAreShownAsText() {
    List<StateDescriptor> asText =
        StateText.descriptors(
            STORED.states().stream().filter(state -> state.kind().isUsers()).toList());
    damagedCells().feed(ApusException.class, cells -> new Loaded(asText, cells, ROOMY).show());
  }

  @Test
  void aSweepBeyondTheSubtasksKeyGroups() {
    for (StateDelta.Sweep sweep :
        List.of(
            new StateDelta.Sweep(-1, false, 1), new StateDelta.Sweep(1, true, Integer.MAX_VALUE))) {
      StateStore store = new Loaded(STATES, CELLS, ROOMY).store;
      assertThatThrownBy(() -> store.recover(new StateDelta(new byte[0], Optional.of(sweep)), 2))
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("damaged");
    }
  }

  @Test
  void aSpilledCell() {
    Map.Entry<byte[], byte[]> sound = spilled().spill.rows.firstEntry();
    DamagedBytes.feed(
        sound.getValue(),
        ApusException.class,
        value -> {
          Loaded loaded = spilled();
          loaded.spill.rows.put(sound.getKey(), value);
          loaded.useAll();
        });
  }

  /** Only the spill store's own checksums vouch for the name of a row. */
  @Test
  void theRowOfASpilledCell() {
    byte[] row = spilled().spill.rows.firstKey();
    DamagedBytes.of(row)
        .passingCuts(2, "a row without its two bytes of key group is never looked for")
        .feed(ApusException.class, damaged -> useRenamed(row, damaged));
  }

  @Test
  void theRowOfASpilledTimer() {
    byte[] row = spilled().spill.rows.lastKey();
    String why =
        "a row cut in its time is never looked for, and only one cut gives another subtask's key";
    DamagedBytes.of(row)
        .passingCuts(row.length - 1, why)
        .passingLonger("the key is whatever follows the time")
        .feed(ApusException.class, damaged -> useRenamed(row, damaged));
  }

  private static void useRenamed(byte[] row, byte[] name) {
    Loaded loaded = spilled();
    loaded.spill.rows.put(name, loaded.spill.rows.remove(row));
    loaded.useAll();
  }

  private static DamagedBytes damagedCells() {
    return DamagedBytes.of(CELLS)
        .passingCuts(
            4,
            "cells are not counted, so they may end before any of three keys' or the subtask's own");
  }

  private static Loaded spilled() {
    return new Loaded(STATES, CELLS, 0);
  }

  /** The first subtask's state. */
  private static final class Loaded {
    final MemorySpill spill = new MemorySpill();
    final StateAccess access;
    final StateStore store;

    Loaded(List<StateDescriptor> states, byte[] cells, int memoryBytes) {
      access = StateAccess.withoutHandles(STEP, states);
      List<StateSchema> schemas = new ArrayList<>(STORED.states());
      states.stream()
          .map(StateDescriptor::schema)
          .filter(own -> !schemas.contains(own))
          .forEach(schemas::add);
      StoreResources resources =
          StoreResources.of(
              new KeyGroups(LAYOUT.keyGroups()), 0, 2, new MemoryBudget(memoryBytes), () -> spill);
      CellFormat format = new CellFormat(STEP, access.slots(), schemas);
      store = new StateStore(access, format, resources, 1, cell -> {});
      store.recover(StateDelta.of(cells), 1);
    }

    /** Finds the timers, loads every cell, and writes some again. */
    void useAll() {
      access.slots().stream()
          .filter(slot -> slot.shape == StateKind.Structure.TIMERS)
          .forEach(slot -> store.cells().firstTimerBefore(slot, Long.MAX_VALUE));
      store.cells().pass(KeyCursor.START, cell -> true);
      store.takeChanges();
    }

    void show() {
      store
          .cells()
          .pass(
              KeyCursor.START,
              cell -> {
                StateText.ofKey(STORED.keys().orElseThrow(), cell.key());
                access.slots().stream()
                    .filter(slot -> slot.keyed)
                    .forEach(slot -> StateText.of(slot, cell));
                return true;
              });
    }
  }
}
