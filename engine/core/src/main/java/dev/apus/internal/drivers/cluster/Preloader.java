package dev.apus.internal.drivers.cluster;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;

/** Does ahead of time those slow parts of a process's first start that depend on no setting. */
public final class Preloader implements Runnable {
  private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();

  private Preloader() {}

  public static void start() {
    if (HAS_BEGUN.compareAndSet(false, true)) {
      Thread thread = new Thread(new Preloader(), "apus-preloader");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  @SuppressWarnings("ReturnValueIgnored") // The libraries keep what they have set up.
  public void run() {
    try {
      ActorSystems.defaults();
      UUID.randomUUID();
    } catch (RuntimeException reportedLater) {
      // The start that needs it fails in the same way, and has a caller to tell.
    }
  }
}
