package dev.apus.internal.execution.step;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.Prefetch;
import java.util.function.Consumer;

/** The entity actors of one subtask's keys. They run one at a time, when the subtask says so. */
public interface KeyEntities {
  boolean hasRoom();

  /** Starts an entity for a cell that has none, if there is room for one more. */
  void activate(Cell cell);

  /** Says that some cells are about to be run. See {@link Prefetch}. */
  default void prefetch(Cell[] cells) {}

  /** Has a cell's entity make some calls, and returns when it has. */
  void run(Cell cell, Runnable calls);

  void passivate(Cell cell);

  /** Passivates the entities that have not run since this was last called. */
  void passivateIdle(Consumer<Cell> afterEach);

  int live();
}
