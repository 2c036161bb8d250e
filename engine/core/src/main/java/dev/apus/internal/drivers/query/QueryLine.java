package dev.apus.internal.drivers.query;

import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import java.time.Duration;

/** The way from a job's queries to its subtasks: through actors, or into a simulation. */
public interface QueryLine {
  /** See {@link dev.apus.internal.drivers.actor.QueryClient#ask}. */
  void ask(Address subtask, String state, long id, StateQuery query);

  /** Times a repeat. A line that knows when it has lost queries need not. */
  void after(Duration delay, Runnable repeat);

  void stop();
}
