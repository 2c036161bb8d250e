package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Prefetch;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.TimerKind;
import dev.apus.internal.store.Cells;
import dev.apus.internal.store.Cursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a keyed step's calls, each with its key's cell in place. The same code runs in a key's
 * entity and, for a passivated key, in the subtask.
 */
public final class KeyedCalls {
  private record Unsorted(int input, Rows rows, int firstCause) {}

  private final Caller caller;
  private final StateAccess access;
  private final Cells cells;
  private final KeyEntities entities;
  private final Records records;
  private final Causes causes;
  private final Chain chain;
  private final boolean timed;
  private final Runs runs = new Runs();

  /** Null if the order between keys matters. */
  private final @Nullable InPlaceCalls inPlace;

  /** The batches of a turn in which only the keys with an entity have runs. */
  private final List<Unsorted> unsorted = new ArrayList<>();

  private final TurnShape shape = new TurnShape();
  private boolean sortsAll = true;

  private final Prefetch prefetch = new Prefetch();
  private final Runnable takeRun = this::takeRun;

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

  public KeyedCalls(Chain chain, Cells cells, KeyEntities entities) {
    this.cells = cells;
    this.entities = entities;
    caller = chain.head();
    access = caller.context.access;
    timed = caller.context.step.isTimed();
    records = chain.input();
    this.chain = chain;
    causes = caller.context.frame.causes;
    inPlace =
        caller.context.step.keys() != null && chain.ignoresOrderOfKeys()
            ? new InPlaceCalls(chain, cells, runs)
            : null;
  }

  /** Adds a batch to the turn. */
  public void add(int input, Content batch) {
    Rows rows = batch.rows();
    if (chain.admitted() == 0) {
      // While there is room, each key is to get an entity.
      sortsAll = inPlace == null || entities.hasRoom() || shape.favoursSorting();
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
      IntStream.range(from, records.size).forEach(caller::hasKeyIfNeeded);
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
          access.mode = StateAccess.Mode.WRITE;
          access.timers(kind).cancel(time);
          access.commit();
          access.timerTime = kind == TimerKind.EVENT ? time : Long.MAX_VALUE;
          caller.fire(kind, time);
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
          run(cell, caller::visit);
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
        entities.summon(cell);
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
    withCell(cell, calls);
    cells.called(cell);
  }

  private void withCell(Cell cell, Runnable calls) {
    access.current = cell;
    if (!cell.is(Cell.HAS_ENTITY)) {
      calls.run();
    } else {
      entities.run(cell, calls);
    }
    access.current = null;
  }

  private void takeRun() {
    while (next < runEnd && !isOutputFull()) {
      if (next >= prefetched) {
        chain.passOnIfDue();
        prefetched = Math.min(next + Prefetch.BLOCK, records.size);
        prefetchRecords(next, prefetched);
      }
      int first = next;
      if (inputsAreMixed && inputs[first] != selectedInput) {
        select(inputs[first]);
      }
      if (caller.context.inBatch) {
        next = endOfInput(runEnd);
        caller.takeBatch(IntStream.range(first, next).toArray());
      } else {
        next = endOfInput(outputLimit > 0 ? next + 1 : Math.min(runEnd, prefetched));
        caller.takeEach(first, next);
      }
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
    caller.select(input, records);
  }
}
