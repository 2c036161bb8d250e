package dev.apus.internal.protocol.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Source;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Renames;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.StoredStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The logs of one job on one node. Each is opened at its first use, once the job is stored. */
public final class JobLogs<H extends LogHandle> {
  private final Graph graph;
  private final Build build;
  private final Map<String, LogSpec> specs;
  private final Function<LogSpec, H> opener;
  private final Map<String, H> open = new LinkedHashMap<>();
  private boolean liftsBacklogs = true;

  private Optional<String> aheadOf = Optional.empty();

  private boolean isSwitching;

  /** The subscriptions whose records may have fields that this node's build would drop. */
  private Set<String> outdated = Set.of();

  public JobLogs(Graph graph, Build build, Function<LogSpec, H> opener) {
    this.graph = graph;
    this.build = build;
    specs = LogSpec.allOf(graph);
    this.opener = opener;
  }

  /** The pipeline with its inboxes and sinks connected to these logs. */
  public Graph connect(Graph graph) {
    return graph.connectedTo(
        step -> {
          Source<Object, Object> source = requireNonNull(step.reading()).source();
          return (Object) source instanceof InboxSource<?> inbox
              ? Unchecked.cast(
                  new ConnectedInbox<>(inbox.spec(), build.digest(), () -> handle(step.name())))
              : source;
        },
        step -> {
          Sink<Object, Object> sink = requireNonNull(step.sink());
          return (Object) sink instanceof LogSink<?> own ? Unchecked.cast(connected(own)) : sink;
        });
  }

  /** Opens some of the logs, by their names. */
  public List<H> open(Predicate<String> which) {
    return specs.keySet().stream().filter(which).map(this::handle).toList();
  }

  /** Takes in which build is in charge, and whether the job drains for a switch. */
  public synchronized void follow(JobLayout layout, Deployment deployment) {
    Optional<String> ahead = deployment.readerBehind(build);
    Set<String> changed = outdatedIn(layout, deployment);
    if (!ahead.equals(aheadOf)
        || isSwitching != deployment.isSwitching()
        || !changed.equals(outdated)) {
      aheadOf = ahead;
      outdated = changed;
      isSwitching = deployment.isSwitching();
      open.values().forEach(this::configure);
    }
  }

  /** The inboxes at whose next record the job has stopped, since a later build has sent it. */
  public List<String> held() {
    return opened().stream()
        .filter(handle -> handle.get(LogClient::isHeld))
        .map(handle -> handle.spec().name())
        .toList();
  }

  public synchronized List<H> opened() {
    return List.copyOf(open.values());
  }

  public synchronized H handle(String name) {
    H handle = open.get(name);
    if (handle == null) {
      handle = opener.apply(requireNonNull(specs.get(name)));
      open.put(name, handle);
      configure(handle);
    }
    return handle;
  }

  /** Whether sinks go on without waiting for subscribers, as they must in a start or a drain. */
  public synchronized void liftBacklogs(boolean lifts) {
    liftsBacklogs = lifts;
    open.values().forEach(this::configure);
  }

  /** Refuses a log that the job lacks, or whose records have another type. */
  public void check(String name, LogSpec.Kind kind, Codec<?> codec) {
    LogSpec spec = specs.get(name);
    String what = kind.name().toLowerCase(Locale.ROOT);
    if (spec == null || spec.kind() != kind) {
      List<String> names =
          specs.values().stream().filter(other -> other.kind() == kind).map(LogSpec::name).toList();
      throw new ApusException(
          "Job '%s' has no %s '%s'. It has %s.".formatted(graph.name(), what, name, names));
    }
    if (!spec.codec().schema().equals(codec.schema())) {
      throw new ApusException(
          "The %s '%s' holds %s, not %s. Give the codec of its stream."
              .formatted(what, name, spec.codec().schema(), codec.schema()));
    }
  }

  /**
   * Another build may publish before this node hears of its steps, so a switch to one outdates all.
   */
  private Set<String> outdatedIn(JobLayout layout, Deployment deployment) {
    if (deployment.pending().filter(next -> !next.build().equals(build)).isPresent()) {
      return specs.keySet();
    }
    return deployment.hasReplaced(build) ? changedIn(layout, deployment.renamed()) : Set.of();
  }

  private Set<String> changedIn(JobLayout layout, Renames renamed) {
    return specs.keySet().stream()
        .filter(
            name ->
                layout
                    .step(renamed.newStep(name))
                    .filter(
                        step ->
                            !step.shape().equals(StoredStep.shapeOf(graph, graph.stepNamed(name))))
                    .isPresent())
        .collect(Collectors.toSet());
  }

  private void configure(H handle) {
    switch (handle.spec().kind()) {
      case INBOX -> handle.run(client -> client.setAheadOf(aheadOf));
      case SUBSCRIPTION ->
          handle.run(
              client -> {
                client.liftBacklog(liftsBacklogs || isSwitching);
                client.setOutdated(outdated.contains(handle.spec().name()));
              });
      case JOURNALED -> {}
    }
  }

  private <T> LogSink<T> connected(LogSink<T> sink) {
    return new LogSink<>(sink.spec(), sink.keepsPartitions()) {
      @Override
      public SinkWriter<T, Staged> open(SinkContext context) {
        return new LogSinkWriter<>(context, handle(spec().name()));
      }
    };
  }
}
