package dev.apus.internal.simulation;

import dev.apus.internal.state.Cell;
import dev.apus.internal.step.KeyEntities;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Stands in for the actors of a subtask's keys. Which keys get one is left to chance, so a replay
 * seldom has the same ones, as with real entities.
 */
final class Entities implements KeyEntities {
  private final int limit;
  private final BooleanSupplier starts;

  /** The cells that have one, by their number, and those that have run since the last look. */
  private final Map<Integer, Cell> live = new TreeMap<>();

  private final Set<Integer> used = new HashSet<>();

  Entities(int limit, BooleanSupplier starts) {
    this.limit = limit;
    this.starts = starts;
  }

  @Override
  public boolean hasRoom() {
    return live.size() < limit;
  }

  @Override
  public void summon(Cell cell) {
    if (hasRoom() && starts.getAsBoolean()) {
      cell.setEntity(this);
      live.put(cell.number, cell);
    }
  }

  @Override
  public void run(Cell cell, Runnable calls) {
    used.add(cell.number);
    calls.run();
  }

  @Override
  public void passivate(Cell cell) {
    cell.setEntity(null);
    live.remove(cell.number);
  }

  @Override
  public void passivateIdle(Consumer<Cell> afterEach) {
    for (Cell cell : List.copyOf(live.values())) {
      if (!used.contains(cell.number)) {
        passivate(cell);
        afterEach.accept(cell);
      }
    }
    used.clear();
  }

  @Override
  public int live() {
    return live.size();
  }
}
