package dev.apus.internal.drivers.query;

import dev.apus.internal.drivers.actor.QueryClient;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import java.time.Duration;
import org.apache.pekko.actor.typed.ActorSystem;

/** The line of a job that runs on actors. */
record ActorQueryLine(ActorSystem<?> system, QueryClient client) implements QueryLine {
  @Override
  public void ask(Address subtask, String state, long id, StateQuery query) {
    client.ask(subtask, state, id, query);
  }

  @Override
  public void after(Duration delay, Runnable repeat) {
    system.scheduler().scheduleOnce(delay, repeat, system.executionContext());
  }

  @Override
  public void stop() {
    client.stop();
  }
}
