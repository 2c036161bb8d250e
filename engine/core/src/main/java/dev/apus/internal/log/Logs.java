package dev.apus.internal.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Received;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Source;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.state.Erased;
import dev.apus.persistence.Journal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;

/**
 * The logs of one open job. Each is claimed when it is first used, which is after the job is
 * stored.
 */
public final class Logs {
  /** What logs need of their node. */
  public interface Surroundings {
    Journal journal();

    /** Blocks until the claim is durable. */
    Claim claim(String ledgerId);

    /** Has a source look for new records. It may be lost. */
    void nudge(String job, String step);

    /** Where users' callbacks run. */
    Executor callbacks();
  }

  /** The right to write a ledger. */
  public interface Claim extends AutoCloseable {
    /** Blocks until the record is durable. */
    void append(byte[] payload, long keepFrom);

    @Override
    void close();
  }

  private final String job;
  private final boolean jobIsNew;
  private final Map<String, LogSpec> specs;
  private final Surroundings surroundings;
  private final CompletableFuture<?> jobEnd;
  private final Map<String, LogWriter> writers = new HashMap<>();
  private final Map<String, Deliveries<?>> feeds = new ConcurrentHashMap<>();
  private boolean relaxed = true;
  private boolean closed;

  /** Subscribers end as the job does, once they have had all that it published. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback only wakes them.
  public Logs(
      Graph graph, boolean jobIsNew, Surroundings surroundings, CompletableFuture<?> jobEnd) {
    this.jobEnd = jobEnd;
    this.jobIsNew = jobIsNew;
    jobEnd.whenComplete((outcome, failure) -> feeds.values().forEach(Deliveries::wake));
    job = graph.name();
    specs = LogSpec.allOf(graph);
    this.surroundings = surroundings;
  }

  /** The pipeline with its inboxes and sinks connected to these logs. */
  public Graph connect(Graph graph) {
    return graph.connectedTo(
        step -> {
          Source<Object, Object> source = requireNonNull(step.reading()).source();
          return (Object) source instanceof InboxSource<?> inbox
              ? Erased.cast(new InboxSource<>(inbox.spec(), () -> writer(step.name())))
              : source;
        },
        step -> {
          Sink<Object, Object> sink = requireNonNull(step.sink());
          return (Object) sink instanceof LogSink<?> own
              ? Erased.cast(
                  new LogSink<>(own.spec(), own.keepsPartitions(), () -> writer(step.name())))
              : sink;
        });
  }

  /** Returns when every log is there to be read. */
  public void openAll() {
    specs.keySet().stream().map(this::writer).toList().forEach(LogWriter::identity);
  }

  public <T> Inbox<T> inbox(String name, Codec<T> codec) {
    LogSpec spec = specOf(name, LogSpec.Kind.INBOX, codec);
    return new LogInbox<>(writer(name), Erased.<Codec<T>>cast(spec.codec()));
  }

  public <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    LogSpec spec = specOf(name, LogSpec.Kind.SUBSCRIPTION, Identified.codec(codec));
    return subscriber -> {
      Deliveries<T> feed =
          new Deliveries<>(
              () -> writer(name),
              Erased.cast(spec.codec()),
              subscriber,
              jobEnd,
              ended -> feeds.remove(name, ended));
      if (feeds.putIfAbsent(name, feed) == null) {
        feed.start("apus-subscription-" + job + "-" + name);
      } else {
        feed.refuse(
            new ApusException(
                "Subscription '"
                    + name
                    + "' has a subscriber already. Cancel that one, or add another subscription to the pipeline."));
      }
    };
  }

  /**
   * Whether sinks go on without waiting for subscribers, as they must while the job starts or
   * drains.
   */
  public synchronized void relax(boolean unbounded) {
    relaxed = unbounded;
    writers.values().stream()
        .filter(writer -> writer.spec.kind() == LogSpec.Kind.SUBSCRIPTION)
        .forEach(writer -> writer.relax(unbounded));
  }

  public void close() {
    List<LogWriter> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(writers.values());
    }
    feeds.values().forEach(Deliveries::close);
    open.forEach(LogWriter::close);
  }

  private LogSpec specOf(String name, LogSpec.Kind kind, Codec<?> codec) {
    LogSpec spec = specs.get(name);
    String what = kind.name().toLowerCase(Locale.ROOT);
    if (spec == null || spec.kind() != kind) {
      throw new ApusException(
          "Job '%s' has no %s '%s'. It has %s."
              .formatted(
                  job,
                  what,
                  name,
                  specs.values().stream()
                      .filter(other -> other.kind() == kind)
                      .map(LogSpec::name)
                      .toList()));
    }
    if (!spec.codec().schema().equals(codec.schema())) {
      throw new ApusException(
          "The %s '%s' holds %s, not %s. Give the codec of its stream."
              .formatted(what, name, spec.codec().schema(), codec.schema()));
    }
    return spec;
  }

  private synchronized LogWriter writer(String name) {
    LogWriter writer = writers.get(name);
    if (writer == null) {
      if (closed) {
        throw new ApusException("Job '" + job + "' is closed. Start it again.");
      }
      LogSpec spec = requireNonNull(specs.get(name));
      boolean beginsLate = !jobIsNew && spec.kind() == LogSpec.Kind.JOURNALED;
      writer =
          new LogWriter(
              new Log(surroundings.journal(), job, name),
              spec,
              beginsLate,
              surroundings,
              () -> wakeConsumer(name),
              jobEnd::completeExceptionally);

      writers.put(name, writer);
      relax(relaxed);
      writer.start();
    }
    return writer;
  }

  private void wakeConsumer(String name) {
    Deliveries<?> feed = feeds.get(name);
    if (feed != null) {
      feed.wake();
    } else if (requireNonNull(specs.get(name)).kind() == LogSpec.Kind.INBOX) {
      surroundings.nudge(job, name);
    }
  }
}
