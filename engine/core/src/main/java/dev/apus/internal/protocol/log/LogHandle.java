package dev.apus.internal.protocol.log;

import dev.apus.internal.model.log.LogSpec;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One log as the sources, sinks and subscribers of a node reach it. */
public interface LogHandle {
  LogSpec spec();

  LogReader reader();

  /** Asks the node's client something, with nobody else using it meanwhile. */
  <T extends @Nullable Object> T get(Function<LogClient, T> question);

  /** Waits for what the client has promised. */
  <T> T await(CompletableFuture<T> future) throws InterruptedException;

  default void run(Consumer<LogClient> action) {
    get(
        client -> {
          action.accept(client);
          return true;
        });
  }

  default long awaitIdentity() throws InterruptedException {
    return await(get(LogClient::identity));
  }
}
