package dev.apus.internal.node;

import dev.apus.internal.actor.BlockingLedgers;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.log.Logs;
import dev.apus.persistence.Journal;
import java.util.concurrent.Executor;
import org.apache.pekko.actor.typed.ActorSystem;

/** Gives logs what they need of a node. */
record LogSurroundings(ActorSystem<?> system, Hosting hosting, Journal journal, Executor callbacks)
    implements Logs.Surroundings {
  @Override
  public Logs.Claim claim(String ledgerId) {
    return new BlockingLedgers(system, hosting).claim(ledgerId);
  }

  @Override
  public void nudge(String job, String step) {
    hosting.nudge(job, step);
  }
}
