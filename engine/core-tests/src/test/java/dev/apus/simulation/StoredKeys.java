package dev.apus.simulation;

import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.simulation.Simulation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the keys for which a step's ledgers hold anything, timers included. */
public final class StoredKeys {
  private StoredKeys() {}

  /** The job must have drained or finished. */
  public static int count(Simulation simulation, String step) {
    Graph graph = simulation.graph();
    JobLayout layout = simulation.layout();
    Map<String, List<LedgerRecord>> ledgers = simulation.ledgers();
    StoredStep stored = layout.step(step).orElseThrow();
    KeyGroups groups = new KeyGroups(layout.keyGroups());
    AtomicInteger keys = new AtomicInteger();
    for (int subtask = 0; subtask < stored.parallelism(); subtask++) {
      StateAccess access =
          StateAccess.withoutHandles(step, graph.step(step).orElseThrow().states());
      StoreResources inMemory =
          StoreResources.of(
              groups,
              subtask,
              stored.parallelism(),
              new MemoryBudget(Long.MAX_VALUE / 2),
              () -> {
                throw new AssertionError("Nothing spills");
              });
      StateStore store =
          new StateStore(
              access,
              new CellFormat(step, access.slots(), stored.states()),
              inMemory,
              Integer.MAX_VALUE,
              cell -> {});
      for (LedgerRecord record :
          ledgers.get(new Address(graph.name(), layout.generation(), step, subtask).ledgerId())) {
        Commit.fromBytes(record.payload())
            .checkpoint()
            .ifPresent(checkpoint -> store.recover(checkpoint.changes(), record.sequence()));
      }
      store.cells().pass(KeyCursor.START, cell -> keys.incrementAndGet() > 0);
    }
    return keys.get();
  }
}
