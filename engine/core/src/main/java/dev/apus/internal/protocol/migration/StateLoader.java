package dev.apus.internal.protocol.migration;

import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.CellStore;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.time.TimeDomain;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Encodes an {@link InitialState} for the subtasks of a new generation, one entry at a time. */
final class StateLoader {
  private final Step step;
  private final InitialState initial;
  private final Codec<Object> keys;
  private final KeyGroups keyGroups;
  private final StateAccess access;
  private final StateView view;
  private final CellFormat format;
  private final int subtasks;

  StateLoader(
      Step step,
      StoredStep stored,
      InitialState initial,
      KeyGroups keyGroups,
      ToLongFunction<TimeDomain> present) {
    this.step = step;
    this.initial = initial;
    keys = step.keysOf(initial.state());
    this.keyGroups = keyGroups;
    view = StateView.asStored(step.state(initial.state().name()).orElseThrow());
    access =
        new StateAccess(
            new StateRegistry(step.name()), () -> present.applyAsLong(TimeDomain.EVENT_TIME));
    access.register(view.descriptor());
    access.setClock(present.applyAsLong(TimeDomain.PROCESSING_TIME));
    access.allow(StateAccess.Mode.WRITE);
    format = new CellFormat(step.name(), access.slots(), stored.states());
    subtasks = stored.parallelism();
  }

  void load(ObjIntConsumer<StateDelta> records) {
    KeyedChanges changes = new KeyedChanges(access, format, keyGroups, subtasks, records);
    StateStore rows =
        new StateStore(
            access, format, StoreResources.unbounded(keyGroups), Integer.MAX_VALUE, cell -> {});
    try (Stream<? extends KeyValue<?, ?>> entries = initial.entries().get()) {
      entries.sequential().forEachOrdered(entry -> add(entry, rows.cells(), changes));
    } catch (JournalException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ApusException(
          "The initial state '%s' of step '%s' cannot be loaded. None of it is stored, and the next start tries again. %s"
              .formatted(view.name(), step.name(), e instanceof ApusException ? e.getMessage() : e),
          e);
    } finally {
      rows.close();
    }
    changes.flush();
  }

  /** The cell is only borrowed, so that nothing piles up. */
  private void add(KeyValue<?, ?> entry, CellStore cells, KeyedChanges changes) {
    byte[] key = step.encodeKey(keys, entry.key());
    Cell cell = cells.cell(key);
    access.select(cell);
    access.write(view, Optional.of(entry.value()));
    access.commit();
    access.select(null);
    if (!cell.isEmpty()) {
      changes.of(key).encodeOver(cell);
    }
    cell.clear();
    cells.dropIfUnused(cell);
  }
}
