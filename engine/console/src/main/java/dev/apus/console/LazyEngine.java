package dev.apus.console;

import dev.apus.Engine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine that is started when it is first needed. */
final class LazyEngine implements AutoCloseable {
  private final Supplier<Engine> start;
  private @Nullable Engine engine;

  LazyEngine(Supplier<Engine> start) {
    this.start = start;
  }

  Engine get() {
    engine = engine == null ? start.get() : engine;
    return engine;
  }

  @Override
  public void close() {
    if (engine != null) {
      engine.close();
    }
  }
}
