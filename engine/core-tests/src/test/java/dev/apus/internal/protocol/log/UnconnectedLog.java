package dev.apus.internal.protocol.log;

import dev.apus.internal.model.log.LogSpec;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A node's side of a log, whose server is never reached and is played by the test. */
record UnconnectedLog(LogSpec spec, LogReader reader, LogClient client) implements LogHandle {
  static final String NAME = "node";

  UnconnectedLog(LogSpec spec, LogReader reader) {
    this(
        spec,
        reader,
        new LogClient(spec, NAME, /* isAlone= */ false, request -> {}, Runnable::run));
  }

  @Override
  public <T> T get(Function<LogClient, T> question) {
    return question.apply(client);
  }

  @Override
  public <T> T await(CompletableFuture<T> future) {
    return future.join();
  }
}
