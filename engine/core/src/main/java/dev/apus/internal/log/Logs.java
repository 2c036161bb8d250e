package dev.apus.internal.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Received;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Source;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.state.Erased;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/**
 * The logs of one open job on one node. Each is opened when it is first used, which is after the
 * job is stored. On a shared journal its writer is on the coordinator's node.
 */
public final class Logs {
  /** What logs need of their node. */
  public interface Surroundings {
    Journal journal();

    /** The processing time, which a brief jump of the system's clock does not move. */
    long now();

    /** Blocks until the claim is durable. */
    Claim claim(String ledgerId);

    /** Makes the line to a log's host. */
    RemoteLog.Line connect(String job, String name, RemoteLog log);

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
  private final Consumer<ApusException> onFailure;
  private final Map<String, LogHandle> writers = new HashMap<>();
  private final Map<String, Deliveries<?>> deliveries = new ConcurrentHashMap<>();
  private boolean relaxed = true;
  private boolean closed;

  /** Subscribers end as the job does, once they have had all that it published. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback only wakes them.
  public Logs(
      Graph graph,
      boolean jobIsNew,
      Surroundings surroundings,
      CompletableFuture<?> jobEnd,
      Consumer<ApusException> onFailure) {
    this.onFailure = onFailure;
    this.jobEnd = jobEnd;
    this.jobIsNew = jobIsNew;
    jobEnd.whenComplete((outcome, failure) -> deliveries.values().forEach(Deliveries::wake));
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
    specs.keySet().stream().map(this::writer).toList().forEach(LogHandle::identity);
  }

  /** Starts the writer of a log, for all nodes. */
  public LogHost host(String name, Runnable onSetback) {
    LogSpec spec = requireNonNull(specs.get(name));
    return new LogHost(
        new Log(surroundings.journal(), job, name),
        spec,
        beginsLate(spec),
        surroundings,
        onSetback);
  }

  public <T> Inbox<T> inbox(String name, Codec<T> codec) {
    LogSpec spec = specOf(name, LogSpec.Kind.INBOX, codec);
    return new LogInbox<>(writer(name), Erased.<Codec<T>>cast(spec.codec()));
  }

  public <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    LogSpec spec = specOf(name, LogSpec.Kind.SUBSCRIPTION, Identified.codec(codec));
    return subscriber -> {
      Deliveries<T> own =
          new Deliveries<>(
              () -> writer(name),
              Erased.cast(spec.codec()),
              subscriber,
              jobEnd,
              ended -> deliveries.remove(name, ended));
      if (deliveries.putIfAbsent(name, own) == null) {
        own.start("apus-subscription-" + job + "-" + name);
      } else {
        own.refuse(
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
        .filter(writer -> writer.spec().kind() == LogSpec.Kind.SUBSCRIPTION)
        .forEach(writer -> writer.relax(unbounded));
  }

  /** Gives the logs' hosts what this node has for them, which must be before they are stopped. */
  public void flush() {
    List<LogHandle> open;
    synchronized (this) {
      open = List.copyOf(writers.values());
    }
    open.forEach(LogHandle::flush);
  }

  public void close() {
    List<LogHandle> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(writers.values());
    }
    deliveries.values().forEach(Deliveries::close);
    open.forEach(LogHandle::close);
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

  private synchronized LogHandle writer(String name) {
    LogHandle writer = writers.get(name);
    if (writer == null) {
      if (closed) {
        throw new ApusException("Job '" + job + "' is closed. Start it again.");
      }
      writer = open(requireNonNull(specs.get(name)));
      writers.put(name, writer);
      relax(relaxed);
    }
    return writer;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback only passes a failure on.
  private LogHandle open(LogSpec spec) {
    Log log = new Log(surroundings.journal(), job, spec.name());
    Runnable onNews = () -> wakeConsumer(spec.name());
    if (surroundings.journal() instanceof SharedJournal) {
      RemoteLog remote = new RemoteLog(log, spec, surroundings.callbacks(), onNews, onFailure);
      remote.connect(surroundings.connect(job, spec.name(), remote));
      jobEnd.whenComplete(
          (outcome, failure) -> {
            if (failure instanceof ApusException reason) {
              remote.abandon(reason);
            }
          });
      return remote;
    }
    LogWriter writer = new LogWriter(log, spec, beginsLate(spec), surroundings, onNews, onFailure);
    writer.start();
    return writer;
  }

  private boolean beginsLate(LogSpec spec) {
    return !jobIsNew && spec.kind() == LogSpec.Kind.JOURNALED;
  }

  private void wakeConsumer(String name) {
    Deliveries<?> subscriber = deliveries.get(name);
    if (subscriber != null) {
      subscriber.wake();
    } else if (requireNonNull(specs.get(name)).kind() == LogSpec.Kind.INBOX) {
      surroundings.nudge(job, name);
    }
  }
}
