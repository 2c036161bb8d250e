package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.column.Loops;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.CellStore;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Rows;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of the keys that have no entity as their records come, which spares sorting those
 * into runs. Which keys have one differs from start to start, so this is only for a stage in which
 * the order between keys {@linkplain StepChain#ignoresOrderOfKeys leaves no trace}.
 */
final class InPlaceCalls {
  private final StepChain chain;
  private final StepInvoker invoker;
  private final StateAccess access;
  private final CellStore cells;
  private final KeyRuns runs;
  private final Loops[] loopsByInput;

  /** The values of one batch. */
  private final RecordColumns records;

  private long[] keys = {};
  private byte @Nullable [][] longKeys;

  /** The rows of the batch whose keys have an entity. */
  private int[] deferred = {};

  private int deferredCount;
  private long weight;

  /** The records of keys with an entity are left in the chain's input, and in the runs. */
  InPlaceCalls(StepChain chain, CellStore cells, KeyRuns runs) {
    this.chain = chain;
    this.cells = cells;
    this.runs = runs;
    invoker = chain.head();
    access = invoker.context.access;
    records = RecordColumns.ofBatches(chain.input().ids != null);
    loopsByInput =
        IntStream.range(0, invoker.context.step.inputs().size())
            .mapToObj(invoker.context::handlerOf)
            .map(handler -> new Loops(InPlaceLoop.class, handler, this, invoker, handler))
            .toArray(Loops[]::new);
  }

  /** Returns the sum of the weights of the cells that its calls were made on. */
  long take(int input, Rows batch, int firstCause) {
    weight = 0;
    keys = requireNonNull(batch.keys());
    longKeys = batch.longKeys();
    deferred = deferred.length < batch.size() ? new int[2 * batch.size()] : deferred;
    records.addAll(batch, firstCause);
    invoker.select(input, records);
    for (int from = 0; from < records.size; from += Prefetch.BLOCK) {
      int count = Math.min(Prefetch.BLOCK, records.size - from);
      chain.passOnIfDue();
      cells.guess(keys, from, count);
      // A new one each time, since G1 has work to do for each write into an old object.
      access.select(access.operator().copy());
      takeBlock(input, from, from + count);
    }
    access.select(null);
    leaveToRuns();
    records.clear();
    return weight;
  }

  /** Moves the current cell to a record's key. Returns false if the call is not to be made here. */
  boolean enter(Cell current, int row) {
    long word = keys[row];
    byte[] longKey = longKeyOf(row);
    if (!cells.moveToGuess(current, row % Prefetch.BLOCK, word, longKey)
        && !NoInline.call(() -> find(current, row))) {
      return false;
    }
    if (current.is(Cell.HAS_ENTITY)) {
      // Then it is not spilled, so it keeps its entity, and its later records follow this one.
      current.set(Cell.AWAITS_RUN, true);
      deferred[deferredCount++] = row;
      return false;
    }
    return true;
  }

  void leave(Cell current) {
    cells.called(current);
    weight += cells.leave(current);
  }

  private void takeBlock(int input, int from, int to) {
    if (invoker.isPlain()) {
      loopsByInput[input].run(records, from, to);
      return;
    }
    Cell current = requireNonNull(access.current());
    for (int row = from; row < to; row++) {
      if (enter(current, row)) {
        invoker.take(row, records.causes[row]);
        leave(current);
      }
    }
  }

  private boolean find(Cell current, int row) {
    if (!invoker.hasKeyIfNeeded(row)) {
      return false;
    }
    cells.enter(current, keys[row], longKeyOf(row));
    return true;
  }

  private void leaveToRuns() {
    RecordColumns input = chain.input();
    for (int i = 0; i < deferredCount; i++) {
      int row = deferred[i];
      input.addFrom(records, row);
      runs.add(keys[row], longKeyOf(row));
    }
    deferredCount = 0;
  }

  private byte @Nullable [] longKeyOf(int row) {
    return KeyWords.isLong(keys[row]) ? requireNonNull(longKeys)[row] : null;
  }
}
