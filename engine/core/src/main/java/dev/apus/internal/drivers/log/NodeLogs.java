package dev.apus.internal.drivers.log;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Received;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.Identified;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.JobLogs;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.log.LogClient;
import dev.apus.internal.protocol.log.LogResponse;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The inboxes and subscriptions of one open job, as the application on this node uses them. */
public final class NodeLogs {
  private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(10);

  private final NodeContext nodeContext;
  private final LedgerReader ledgers;
  private final String job;
  private final Executor callbacks;
  private final CompletableFuture<?> jobEnd;
  private final Consumer<ApusException> onFailure;
  private final Consumer<String> onHeld;
  private final JobLogs<LogConnection> logs;
  private final Map<String, SubscriberThread<?>> subscribers = new ConcurrentHashMap<>();
  private volatile boolean isClosed;

  /**
   * Subscribers end as the job does, once they have had all that it published.
   *
   * @param onHeld is told of an inbox that is {@linkplain #held held}
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback only wakes them.
  public NodeLogs(
      NodeContext nodeContext,
      LedgerReader ledgers,
      Graph graph,
      Build build,
      Executor callbacks,
      CompletableFuture<?> jobEnd,
      Consumer<ApusException> onFailure,
      Consumer<String> onHeld) {
    this.onHeld = onHeld;
    this.nodeContext = nodeContext;
    this.ledgers = ledgers;
    this.callbacks = callbacks;
    this.jobEnd = jobEnd;
    this.onFailure = onFailure;
    job = graph.name();
    logs = new JobLogs<>(graph, build, this::connect);
    jobEnd.whenComplete((outcome, failure) -> subscribers.values().forEach(SubscriberThread::wake));
  }

  /** See {@link JobLogs#connect}. */
  public Graph connect(Graph graph) {
    return logs.connect(graph);
  }

  /** See {@link JobLogs#liftBacklogs}. */
  public void liftBacklogs(boolean lifts) {
    logs.liftBacklogs(lifts);
  }

  /** See {@link JobLogs#follow}. */
  public void follow(JobLayout layout, Deployment deployment) {
    logs.follow(layout, deployment);
  }

  /** See {@link JobLogs#held}. */
  public List<String> held() {
    return logs.held();
  }

  /** Returns when some of the logs are there to be read, or the job has failed. */
  public void open(Predicate<String> which) {
    logs.open(which).forEach(LogConnection::awaitOpen);
  }

  public <T> Inbox<T> inbox(String name, Codec<T> codec, Supplier<Optional<String>> beforeSend) {
    logs.check(name, LogSpec.Kind.INBOX, codec);
    LogConnection log = logs.handle(name);
    return new LogInbox<>(log, Unchecked.<Codec<T>>cast(log.spec().codec()), beforeSend);
  }

  public <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    logs.check(name, LogSpec.Kind.SUBSCRIPTION, Identified.codec(codec));
    return subscriber -> {
      SubscriberThread<T> own =
          new SubscriberThread<>(
              logs.handle(name), subscriber, jobEnd, ended -> subscribers.remove(name, ended));
      if (subscribers.putIfAbsent(name, own) != null) {
        own.refuse(
            new ApusException(
                "Subscription '%s' has a subscriber already. Cancel that one, or add another subscription to the pipeline."
                    .formatted(name)));
        return;
      }
      if (isClosed) {
        own.close();
      }
      own.start("apus-subscription-" + job + "-" + name);
    };
  }

  /** Refuses further sends, and has the servers, which must still be running, store the rest. */
  public void finish() {
    logs.opened().stream()
        .map(log -> log.get(client -> client.close(log.reader().closed())))
        .toList()
        .forEach(stored -> Futures.endsWithin(stored, FLUSH_PATIENCE));
  }

  /** For when the logs' servers are gone. */
  public void abandon(ApusException reason) {
    logs.opened().forEach(log -> log.abandon(reason));
  }

  public void close() {
    isClosed = true;
    subscribers.values().forEach(SubscriberThread::close);
    logs.opened().forEach(log -> log.abandon(log.reader().closed()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback only passes a failure on.
  private LogConnection connect(LogSpec spec) {
    if (isClosed) {
      throw new ApusException("Job '" + job + "' is closed. Start it again.");
    }
    LogConnection log =
        new LogConnection(
            nodeContext,
            ledgers,
            job,
            spec,
            callbacks,
            news -> wakeConsumer(spec, news),
            onFailure);
    log.start();
    // A failed job starts no server, and in a cluster the one that it has may be gone.
    jobEnd.whenComplete(
        (outcome, failure) -> {
          if (failure instanceof ApusException reason
              && (nodeContext.isShared() || !log.get(LogClient::identity).isDone())) {
            log.abandon(reason);
          }
        });
    return log;
  }

  private void wakeConsumer(LogSpec spec, LogResponse news) {
    SubscriberThread<?> subscriber = subscribers.get(spec.name());
    if (subscriber != null) {
      subscriber.wake();
    } else if (spec.kind() == LogSpec.Kind.INBOX) {
      nodeContext.wakeSource(job, spec.name());
      if (news.isHeld()) {
        onHeld.accept(spec.name());
      }
    }
  }
}
