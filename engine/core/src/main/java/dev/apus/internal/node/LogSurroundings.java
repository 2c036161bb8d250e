package dev.apus.internal.node;

import dev.apus.internal.actor.BlockingLedgers;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.actor.LogLine;
import dev.apus.internal.log.Logs;
import dev.apus.internal.log.RemoteLog;
import dev.apus.internal.persistence.Journal;
import java.util.concurrent.Executor;

/** Gives logs what they need of a node. */
record LogSurroundings(Hosting hosting, Executor callbacks) implements Logs.Surroundings {
  @Override
  public Journal journal() {
    return hosting.journal;
  }

  @Override
  public long now() {
    return hosting.now();
  }

  @Override
  public RemoteLog.Line connect(String job, String name, RemoteLog log) {
    return new LogLine(hosting, job, name, log);
  }

  @Override
  public Logs.Claim claim(String ledgerId) {
    return new BlockingLedgers(hosting).claim(ledgerId);
  }

  @Override
  public void nudge(String job, String step) {
    hosting.nudge(job, step);
  }
}
