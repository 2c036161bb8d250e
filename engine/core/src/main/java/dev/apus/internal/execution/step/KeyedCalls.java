package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.function.Action;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.CellStore;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a keyed step's calls, each with its key's cell in place. The same code runs in a key's
 * entity and, for a passivated key, in the subtask.
 */
public final class KeyedCalls {
  private record Unsorted(int input, Rows rows, int firstCause) {}

  private final StepInvoker invoker;
  private final StateAccess access;
  private final CellStore cells;
  private final KeyEntities entities;
  private final RecordColumns records;
  private final RecordMetadata causes;
  private final StepChain chain;
  private final boolean timed;
  private final KeyRuns runs = new KeyRuns();

  /** Null if the order between keys matters. */
  private final @Nullable InPlaceCalls inPlace;

  /** The batches of a turn in which only the keys with an entity have runs. */
  private final List<Unsorted> unsorted = new ArrayList<>();

  private final TurnShape shape = new TurnShape();
  private boolean sortsAll = true;
  private @Nullable Consumer<byte[]> observer;

  private final Prefetch prefetch = new Prefetch();
  private final Runnable takeRun;
  private final TurnRun wholeRun;

  /** For each record of the turn, which input it came by. */
  private byte[] inputs = {};

  private boolean inputsAreMixed;
  private int selectedInput;

  private long typicalWeight;
  private long weightOfCells;
  private int recordsOfEntities;

  private int outputLimit;

  /** The run that is to be taken, or taken further. It is 0 between turns. */
  private int nextRun;

  /** Indexes of records, which are in the order of their runs. */
  private int next;

  private int runEnd;
  private int prefetched;

  public KeyedCalls(StepChain chain, CellStore cells, KeyEntities entities) {
    this.cells = cells;
    this.entities = entities;
    invoker = chain.head();
    access = invoker.context.access;
    timed = invoker.context.step.isTimed();
    records = chain.input();
    this.chain = chain;
    causes = invoker.context.work.causes;
    wholeRun = new TurnRun(invoker.context, records);
    takeRun = invoker.context.takesRuns ? this::takeWholeRun : this::takeRun;
    inPlace =
        invoker.context.step.keys() != null && chain.ignoresOrderOfKeys()
            ? new InPlaceCalls(chain, cells, runs)
            : null;
  }

  /** Has the key of each call shown from now on, or with null no longer. */
  public void showKeysTo(@Nullable Consumer<byte[]> keys) {
    observer = keys;
  }

  /** Adds a batch to the turn. */
  public void add(int input, BatchContent batch) {
    Rows rows = batch.rows();
    if (chain.admitted() == 0) {
      // While there is room, each key is to get an entity.
      sortsAll =
          inPlace == null || observer != null || entities.hasRoom() || shape.favoursSorting();
    }
    if (!sortsAll) {
      unsorted.add(new Unsorted(input, rows, chain.admit(batch)));
      return;
    }
    int from = records.size;
    chain.feed(batch);
    noteInput(input, from);
    if (rows.size() == 0) {
      return;
    }
    if (runs.add(requireNonNull(rows.keys()), rows.longKeys(), rows.size())) {
      IntStream.range(from, records.size).forEach(invoker::hasKeyIfNeeded);
    }
  }

  /** How many runs the turn has so far, or may have at most. */
  public int runsInTurn() {
    return sortsAll ? runs.count() : entities.live();
  }

  /** About how much heap the cells of the turn take, going by those of the last. */
  public long weightOfTurn() {
    return (sortsAll ? runs.count() : chain.admitted()) * typicalWeight;
  }

  /** Whether a turn has been begun, and not all of its calls have been made. */
  public boolean isPaused() {
    return nextRun > 0;
  }

  /**
   * Gives each key its run, or goes on with that if it {@linkplain #isPaused has paused}.
   *
   * @param outputs it pauses once so many have been emitted, unless this is 0
   */
  public void takeTurn(int outputs) {
    outputLimit = outputs;
    if (isPaused()) {
      select(selectedInput);
    } else {
      weightOfCells = 0;
      takeUnsorted();
      sort();
      next = runs.endOf(0);
      prefetched = 0;
      nextRun = 1;
      recordsOfEntities = 0;
    }
    int keys = runs.count();
    Queue<Cell[]> found = new ArrayDeque<>();
    for (int unfound = nextRun; nextRun <= keys && !isOutputFull(); ) {
      // Entities start in the background, so while there is room all are sent for at once.
      for (;
          unfound <= keys && (found.isEmpty() || entities.hasRoom());
          unfound += Prefetch.BLOCK) {
        found.add(findCells(unfound));
      }
      takeRuns(found.remove());
    }
    found.forEach(block -> Stream.of(block).forEach(this::release));
    if (nextRun > keys) {
      int inPlaceCalls = chain.admitted() - records.size;
      if (keys + inPlaceCalls > 0) {
        typicalWeight = weightOfCells / (keys + inPlaceCalls);
        shape.note(chain.admitted(), records.size, keys, recordsOfEntities);
      }
      runs.clear();
      nextRun = 0;
    }
  }

  /** Fires a key's first timer of a kind. */
  public void fire(Cell cell, TimerKind kind, long time) {
    cells.enter(cell);
    run(
        cell,
        () -> {
          access.allow(StateAccess.Mode.WRITE);
          access.timers(kind).cancel(time);
          access.commit();
          access.asOf(
              kind == TimerKind.EVENT ? time : Long.MAX_VALUE, () -> invoker.fire(kind, time));
        });
    cells.leave(cell);
  }

  /** Makes the calls of some records that a key has held for its table. */
  public void releaseHeld(Cell cell) {
    cells.enter(cell);
    run(cell, () -> invoker.releaseHeld(records));
    cells.leave(cell);
  }

  /** Changes a key's state in a call of its own, with no record. */
  public void edit(byte[] key, Action change) {
    Cell cell = cells.cell(key);
    cells.enter(cell);
    run(cell, () -> invoker.runWithoutRecord(change));
    cells.leave(cell);
  }

  /** Visits the next keys, and returns where the pass then stands, or null at its end. */
  public @Nullable KeyCursor visit(KeyCursor from, int count) {
    int[] remaining = {count};
    return cells.pass(
        from,
        cell -> {
          run(cell, invoker::visit);
          return --remaining[0] > 0;
        });
  }

  /** Has a key's entity, if it has one, read its cell. The cell must have been entered. */
  public void read(Cell cell, Runnable reads) {
    withCell(cell, reads);
  }

  private void takeUnsorted() {
    for (Unsorted batch : unsorted) {
      int from = records.size;
      if (batch.rows.size() > 0) {
        weightOfCells += requireNonNull(inPlace).take(batch.input, batch.rows, batch.firstCause);
      }
      noteInput(batch.input, from);
    }
    unsorted.clear();
  }

  private void sort() {
    int[] places = runs.sort();
    if (runs.count() == 0) {
      return;
    }
    records.permute(places);
    byte[] before = inputsAreMixed ? Arrays.copyOf(inputs, records.size) : new byte[0];
    for (int i = 0; i < before.length; i++) {
      inputs[places[i]] = before[i];
    }
  }

  /** Notes by which input the records from an index on have come. */
  private void noteInput(int input, int from) {
    if (inputs.length < records.size) {
      inputs = Arrays.copyOf(inputs, 2 * records.size);
    }
    Arrays.fill(inputs, from, records.size, (byte) input);
    inputsAreMixed = from > 0 && (inputsAreMixed || input != selectedInput);
    select(input);
  }

  /** The cells of a block of runs, each of which stays in memory until its run is taken. */
  private Cell[] findCells(int firstRun) {
    int count = Math.min(Prefetch.BLOCK, runs.count() + 1 - firstRun);
    Cell[] found = cells.cells(runs.words, runs.longKeys, firstRun, count);
    boolean hasRoom = entities.hasRoom();
    for (Cell cell : found) {
      cell.set(Cell.AWAITS_RUN, true);
      if (hasRoom && !cell.is(Cell.HAS_ENTITY)) {
        entities.activate(cell);
      }
    }
    return found;
  }

  private void takeRuns(Cell[] found) {
    prefetch.contents(found, 0, found.length);
    entities.prefetch(found);
    for (Cell cell : found) {
      if (isOutputFull()) {
        release(cell);
        continue;
      }
      cell.set(Cell.AWAITS_RUN, false);
      runEnd = runs.endOf(nextRun);
      recordsOfEntities += cell.is(Cell.HAS_ENTITY) ? runEnd - next : 0;
      cells.enter(cell);
      run(cell, takeRun);
      int weight = cells.leave(cell);
      if (next == runEnd) {
        nextRun++;
        weightOfCells += weight;
      }
    }
  }

  /** Its run is left to the rest of the turn. */
  private void release(Cell cell) {
    cell.set(Cell.AWAITS_RUN, false);
    cells.dropIfUnused(cell);
  }

  private boolean isOutputFull() {
    return outputLimit > 0 && chain.emittedByHead() >= outputLimit;
  }

  private void run(Cell cell, Runnable calls) {
    if (observer != null) {
      observer.accept(cell.key());
    }
    withCell(cell, calls);
    cells.called(cell);
  }

  private void withCell(Cell cell, Runnable calls) {
    access.select(cell);
    if (!cell.is(Cell.HAS_ENTITY)) {
      calls.run();
    } else {
      entities.run(cell, calls);
    }
    access.select(null);
  }

  private void takeRun() {
    while (next < runEnd && !isOutputFull()) {
      prefetchIfDue();
      int first = next;
      if (inputsAreMixed && inputs[first] != selectedInput) {
        select(inputs[first]);
      }
      if (invoker.context.inBatch) {
        next = endOfInput(runEnd);
        invoker.takeBatch(IntStream.range(first, next).toArray());
      } else {
        next = endOfInput(outputLimit > 0 ? next + 1 : Math.min(runEnd, prefetched));
        invoker.takeEach(first, next);
      }
    }
  }

  private void takeWholeRun() {
    prefetchIfDue();
    wholeRun.moveTo(next, runEnd, inputs);
    next = runEnd;
    invoker.takeRun(wholeRun);
  }

  private void prefetchIfDue() {
    if (next >= prefetched) {
      chain.passOnIfDue();
      prefetched = Math.min(next + Prefetch.BLOCK, records.size);
      prefetchRecords(next, prefetched);
    }
  }

  /** How far the run goes on by the selected input, up to a limit. */
  private int endOfInput(int limit) {
    int end = inputsAreMixed ? next : limit;
    while (end < limit && inputs[end] == selectedInput) {
      end++;
    }
    return end;
  }

  private void prefetchRecords(int from, int to) {
    records.values.prefetch(prefetch, from, to);
    long sum = 0;
    for (int i = from; timed && i < to; i++) {
      sum += causes.time(records.causes[i]);
    }
    prefetch.keep(sum);
  }

  private void select(int input) {
    selectedInput = input;
    invoker.select(input, records);
  }
}
