package dev.apus.console;

import dev.apus.Engine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine that is started when it is first needed, unless it is asked to start sooner. */
final class LazyEngine implements AutoCloseable {
  private final Supplier<Engine> start;
  private @Nullable CompletableFuture<Engine> starting;
  private @Nullable Engine engine;

  LazyEngine(Supplier<Engine> start) {
    this.start = start;
  }

  /** Starts it on another thread, while this one has other work. */
  void startEarly() {
    starting = CompletableFuture.supplyAsync(start, task -> new Thread(task, "apus-start").start());
  }

  Engine get() {
    engine = engine != null ? engine : starting != null ? await(starting) : start.get();
    return engine;
  }

  @Override
  public void close() {
    Engine started =
        engine == null && starting != null
            ? starting.exceptionally(failure -> null).join()
            : engine;
    if (started != null) {
      started.close();
    }
  }

  private static Engine await(CompletableFuture<Engine> starting) {
    try {
      return starting.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException own ? own : e;
    }
  }
}
