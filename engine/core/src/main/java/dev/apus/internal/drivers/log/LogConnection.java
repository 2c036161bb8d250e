package dev.apus.internal.drivers.log;

import dev.apus.ApusException;
import dev.apus.internal.drivers.actor.EntityConnection;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.log.LogClient;
import dev.apus.internal.protocol.log.LogHandle;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.log.LogResponse;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.sharding.EntityId;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Drives a node's {@link LogClient}, for any thread. */
final class LogConnection implements LogHandle {
  private final LogSpec spec;
  private final LogReader reader;
  private final Consumer<LogResponse> onNews;
  private final Consumer<ApusException> onFailure;
  private final EntityConnection server;
  private final LogClient client;
  private volatile boolean hasFailed;

  LogConnection(
      NodeContext nodeContext,
      LedgerReader ledgers,
      String job,
      LogSpec spec,
      Executor callbacks,
      Consumer<LogResponse> onNews,
      Consumer<ApusException> onFailure) {
    this.spec = spec;
    this.onNews = onNews;
    this.onFailure = onFailure;
    reader = new LogReader(ledgers, job, spec.storedName());
    server =
        new EntityConnection(nodeContext, EntityId.ofLog(job, spec.storedName()), this::receive);
    client =
        new LogClient(
            spec,
            "node-" + UUID.randomUUID(),
            /* isAlone= */ !nodeContext.isShared(),
            request -> server.tell(new ControlMessage.ToLog(request)),
            callbacks);
  }

  void start() {
    server.repeat(LogClient.TICK, () -> run(LogClient::tick));
  }

  @Override
  public LogSpec spec() {
    return spec;
  }

  @Override
  public LogReader reader() {
    return reader;
  }

  @Override
  public synchronized <T extends @Nullable Object> T get(Function<LogClient, T> question) {
    return question.apply(client);
  }

  @Override
  public <T> T await(CompletableFuture<T> future) throws InterruptedException {
    return Futures.awaitInterruptibly(future);
  }

  /**
   * Waits until the log is there to be read. Throws if it cannot be, unless its job failed first.
   */
  void awaitOpen() {
    try {
      Futures.await(get(LogClient::identity));
    } catch (ApusException e) {
      if (hasFailed || Thread.currentThread().isInterrupted()) {
        throw e;
      }
    }
  }

  void abandon(ApusException reason) {
    run(own -> own.abandon(reason));
    server.close();
  }

  private void receive(ControlMessage message) {
    if (message instanceof ControlMessage.LogFailed failed) {
      hasFailed = true;
      ApusException reason = failed.failure().toException();
      onFailure.accept(reason);
      abandon(reason);
    } else if (message instanceof ControlMessage.FromLog news
        && get(own -> own.receive(news.response()))) {
      onNews.accept(news.response());
    }
  }
}
