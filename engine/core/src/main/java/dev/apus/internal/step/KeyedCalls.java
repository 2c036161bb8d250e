package dev.apus.internal.step;

import dev.apus.internal.state.Cell;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.TimerContent;
import dev.apus.internal.state.TimerKind;
import dev.apus.internal.store.Cells;
import dev.apus.internal.store.Cursor;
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
  private final boolean timed;
  private final Runs runs = new Runs();
  private final List<Cell> cellOfRun = new ArrayList<>();
  private final Prefetch prefetch = new Prefetch();
  private final Runnable takeRun = this::takeRun;

  /** For each record of the turn, which input it came by. */
  private byte[] inputs = {};

  private boolean inputsAreMixed;
  private int selectedInput;
  private long typicalWeight;

  /** Places in the order of the runs. */
  private int next;

  private int runEnd;
  private int prefetched;

  public KeyedCalls(Chain chain, Cells cells, KeyEntities entities) {
    this.cells = cells;
    this.entities = entities;
    caller = chain.head();
    access = caller.context.access;
    timed = caller.context.step.isTimed();
    records = chain.input();
    causes = caller.context.frame.causes;
  }

  /**
   * Adds records of the chain's input to the runs of their keys. Each has the row of causes with
   * its index.
   */
  public void group(int input, int from, int to) {
    if (inputs.length < to) {
      inputs = Arrays.copyOf(inputs, 2 * to);
    }
    Arrays.fill(inputs, from, to, (byte) input);
    inputsAreMixed = from > 0 && (inputsAreMixed || input != selectedInput);
    select(input);
    prefetch.values(records.values, from, to);
    if (runs.add(causes.keys, causes.longKeys, to) > 0) {
      IntStream.range(from, to).forEach(caller::hasKeyIfNeeded);
    }
    while (cellOfRun.size() < runs.count()) {
      findCells(cellOfRun.size(), Math.min(runs.count(), cellOfRun.size() + Prefetch.BLOCK));
    }
  }

  public int keysInTurn() {
    return runs.count();
  }

  /** About how much heap the cells of the turn take, going by those of the last. */
  public long weightOfTurn() {
    return runs.count() * typicalWeight;
  }

  /** Gives each key its run. */
  public void takeTurn() {
    runs.sort();
    next = 0;
    prefetched = 0;
    int keys = runs.count();
    long weight = 0;
    for (int run = 0; run < keys; run++) {
      if (run % Prefetch.BLOCK == 0) {
        prefetch.states(cellOfRun, run, Math.min(keys, run + Prefetch.BLOCK));
      }
      Cell cell = cellOfRun.get(run);
      cell.awaitsRun = false;
      runEnd = runs.startOf(run + 1);
      cells.enter(cell);
      run(cell, takeRun);
      cells.leave(cell);
      weight += cell.weight;
    }
    typicalWeight = keys == 0 ? typicalWeight : weight / keys;
    runs.clear();
    cellOfRun.clear();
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
          access.timerTime = kind == TimerKind.EVENT ? time : Long.MAX_VALUE;
          caller.fire(cell, kind, time);
          access.timerTime = Long.MAX_VALUE;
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

  /** Has a key's entity, if it has one, read its cell. The cell must have been entered. */
  public void read(Cell cell, Runnable reads) {
    withCell(cell, reads);
  }

  private void findCells(int firstRun, int endRun) {
    if (firstRun > Prefetch.KEYS_IN_CACHE) {
      prefetch.lookups(causes.keys, runs, firstRun, endRun, cells);
    }
    for (int run = firstRun; run < endRun; run++) {
      int record = runs.firstOf(run);
      cellOfRun.add(cells.cell(causes.keys[record], causes.longKeys[record]));
    }
    if (firstRun > Prefetch.KEYS_IN_CACHE) {
      prefetch.cells(cellOfRun, firstRun, endRun);
    }
    for (int run = firstRun; run < endRun; run++) {
      Cell cell = cellOfRun.get(run);
      cell.awaitsRun = true;
      if (cell.entity == null) {
        entities.summon(cell);
      }
    }
  }

  private void run(Cell cell, Runnable calls) {
    withCell(cell, calls);
    cells.called(cell);
  }

  private void withCell(Cell cell, Runnable calls) {
    access.current = cell;
    if (cell.entity == null) {
      calls.run();
    } else {
      entities.run(cell, calls);
    }
    access.current = null;
  }

  private void takeRun() {
    int[] order = runs.order;
    while (next < runEnd) {
      if (next >= prefetched) {
        prefetched = Math.min(next + Prefetch.BLOCK, runs.startOf(runs.count()));
        prefetch.records(records, order, next, prefetched);
        if (timed) {
          prefetch.times(causes, order, next, prefetched);
        }
      }
      if (inputsAreMixed && inputs[order[next]] != selectedInput) {
        select(inputs[order[next]]);
      }
      if (caller.context.inBatch) {
        takeBatch(order);
      } else {
        int index = order[next++];
        caller.take(index, index);
      }
    }
  }

  /** Takes the run as far as it comes by one input. */
  private void takeBatch(int[] order) {
    int first = next;
    while (next < runEnd && inputs[order[next]] == selectedInput) {
      next++;
    }
    caller.takeBatch(Arrays.copyOfRange(order, first, next));
  }

  private void select(int input) {
    selectedInput = input;
    caller.select(input, records);
  }
}
