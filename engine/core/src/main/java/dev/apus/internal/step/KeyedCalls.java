package dev.apus.internal.step;

import dev.apus.internal.state.Cell;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.TimerContent;
import dev.apus.internal.state.TimerKind;
import dev.apus.internal.store.Cells;
import dev.apus.internal.store.Cursor;
import dev.apus.sharding.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a keyed step's calls, each with its key's cell in place. The same code runs in a key's
 * entity and, for a passivated key, in the subtask.
 */
public final class KeyedCalls {
  private final Caller caller;
  private final StateAccess access;
  private final Cells cells;
  private final KeyEntities entities;
  private final Records records;
  private final Causes causes;
  private final Runnable takeRun = this::takeRun;

  /** The keys of the turn, in the order of their first records. */
  private final List<Cell> keys = new ArrayList<>();

  /** For each record of the turn, the next of its key, and which input it came by. */
  private int[] next = {};

  private byte[] inputs = {};
  private int selectedInput;
  private int runStart;

  public KeyedCalls(Chain chain, Cells cells, KeyEntities entities) {
    this.cells = cells;
    this.entities = entities;
    caller = chain.head();
    access = caller.context.access;
    records = chain.input();
    causes = caller.context.frame.causes;
  }

  /** Adds records of the chain's input to the runs of their keys. */
  public void group(int input, int from, int to) {
    if (next.length < to) {
      next = Arrays.copyOf(next, 2 * to);
      inputs = Arrays.copyOf(inputs, 2 * to);
    }
    Arrays.fill(inputs, from, to, (byte) input);
    caller.select(input, records);
    for (int index = from; index < to; index++) {
      int cause = records.causes[index];
      long word = causes.keys[cause];
      if (word == Keys.NULL && !caller.hasKeyIfNeeded(index)) {
        continue;
      }
      Cell cell = cells.cell(word, causes.longKeys[cause]);
      if (cell.firstRow == Cell.NO_ROW) {
        cell.firstRow = index;
        keys.add(cell);
        summon(cell);
      } else {
        next[cell.lastRow] = index;
      }
      cell.lastRow = index;
      next[index] = Cell.NO_ROW;
    }
  }

  /** Gives each key its run. */
  public void takeTurn() {
    selectedInput = -1;
    for (int i = 0; i < keys.size(); i++) {
      Cell cell = keys.get(i);
      runStart = cell.firstRow;
      cell.firstRow = Cell.NO_ROW;
      cells.enter(cell);
      run(cell, takeRun);
      cells.leave(cell);
    }
    keys.clear();
  }

  /** Fires a key's first timer of a kind. */
  public void fire(TimerContent timers, TimerKind kind) {
    Cell cell = timers.cell;
    long time = timers.earliest();
    cells.enter(cell);
    run(
        cell,
        () -> {
          access.mode = StateAccess.Mode.WRITE;
          access.timers(kind).cancel(time);
          access.commit();
          caller.fire(cell, kind, time);
        });
    cells.leave(cell);
  }

  /** Visits the next keys, and returns where the pass then stands, or null at its end. */
  public @Nullable Cursor visit(Cursor from, int count) {
    int[] remaining = {count};
    return cells.pass(
        from,
        cell -> {
          run(cell, () -> caller.visit(cell));
          return --remaining[0] > 0;
        });
  }

  private void summon(Cell cell) {
    if (cell.entity == null) {
      entities.summon(cell);
    }
  }

  private void run(Cell cell, Runnable calls) {
    access.current = cell;
    if (cell.entity == null) {
      calls.run();
    } else {
      entities.run(cell, calls);
    }
    access.current = null;
  }

  private void takeRun() {
    int index = runStart;
    while (index != Cell.NO_ROW) {
      if (inputs[index] != selectedInput) {
        selectedInput = inputs[index];
        caller.select(selectedInput, records);
      }
      if (caller.context.inBatch) {
        index = takeBatch(index);
      } else {
        caller.take(index);
        index = next[index];
      }
    }
  }

  /** Takes the run as far as it comes by one input, and returns where it goes on. */
  private int takeBatch(int first) {
    IntStream.Builder batch = IntStream.builder();
    int index = first;
    for (; index != Cell.NO_ROW && inputs[index] == selectedInput; index = next[index]) {
      batch.add(index);
    }
    caller.takeBatch(batch.build().toArray());
    return index;
  }
}
