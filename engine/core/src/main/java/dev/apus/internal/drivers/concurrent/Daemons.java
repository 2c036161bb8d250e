package dev.apus.internal.drivers.concurrent;

import java.util.concurrent.ThreadFactory;

/** Threads that never keep a process alive: what they have acknowledged is durable already. */
public final class Daemons {
  private Daemons() {}

  public static ThreadFactory named(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
