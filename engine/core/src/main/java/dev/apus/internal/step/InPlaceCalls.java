package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sharding.Keys;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.state.Boundary;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Prefetch;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.store.Cells;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of the keys that have no entity as their records come, which spares sorting those
 * into runs. Which keys have one differs from start to start, so this is only for a stage in which
 * the order between keys {@linkplain Chain#ignoresOrderOfKeys leaves no trace}.
 */
final class InPlaceCalls {
  private final Chain chain;
  private final Caller caller;
  private final StateAccess access;
  private final Cells cells;
  private final Runs runs;
  private final Loops[] loopsByInput;

  /** The values of one batch. */
  private final Records records;

  private long[] keys = {};
  private byte @Nullable [][] longKeys;

  /** The rows of the batch whose keys have an entity. */
  private int[] deferred = {};

  private int deferredCount;
  private long weight;

  /** The records of keys with an entity are left in the chain's input, and in the runs. */
  InPlaceCalls(Chain chain, Cells cells, Runs runs) {
    this.chain = chain;
    this.cells = cells;
    this.runs = runs;
    caller = chain.head();
    access = caller.context.access;
    records = Records.ofBatches(chain.input().ids != null);
    loopsByInput =
        IntStream.range(0, caller.context.step.inputs().size())
            .mapToObj(caller.context::handlerOf)
            .map(handler -> new Loops(InPlaceLoop.class, handler, this, caller, handler))
            .toArray(Loops[]::new);
  }

  /** Returns the sum of the weights of the cells that its calls were made on. */
  long take(int input, Rows batch, int firstCause) {
    weight = 0;
    keys = requireNonNull(batch.keys());
    longKeys = batch.longKeys();
    deferred = deferred.length < batch.size() ? new int[2 * batch.size()] : deferred;
    records.addAll(batch, firstCause);
    caller.select(input, records);
    for (int from = 0; from < records.size; from += Prefetch.BLOCK) {
      int count = Math.min(Prefetch.BLOCK, records.size - from);
      chain.passOnIfDue();
      cells.guess(keys, from, count);
      // A new one each time, since G1 has work to do for each write into an old object.
      access.current = access.operator().copy();
      takeBlock(input, from, from + count);
    }
    access.current = null;
    leaveToRuns();
    records.clear();
    return weight;
  }

  /** Moves the current cell to a record's key. Returns false if the call is not to be made here. */
  boolean enter(Cell current, int row) {
    long word = keys[row];
    byte[] longKey = longKeyOf(row);
    if (!cells.moveToGuess(current, row % Prefetch.BLOCK, word, longKey)
        && !Boundary.call(() -> find(current, row))) {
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
    if (caller.isPlain()) {
      loopsByInput[input].run(records, from, to);
      return;
    }
    Cell current = requireNonNull(access.current);
    for (int row = from; row < to; row++) {
      if (enter(current, row)) {
        caller.take(row, records.causes[row]);
        leave(current);
      }
    }
  }

  private boolean find(Cell current, int row) {
    if (!caller.hasKeyIfNeeded(row)) {
      return false;
    }
    cells.enter(current, keys[row], longKeyOf(row));
    return true;
  }

  private void leaveToRuns() {
    Records input = chain.input();
    for (int i = 0; i < deferredCount; i++) {
      int row = deferred[i];
      input.addFrom(records, row);
      runs.add(keys[row], longKeyOf(row));
    }
    deferredCount = 0;
  }

  private byte @Nullable [] longKeyOf(int row) {
    return Keys.isLong(keys[row]) ? requireNonNull(longKeys)[row] : null;
  }
}
