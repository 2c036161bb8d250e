package dev.apus.testkit;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Source;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.ConstantSource;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.simulation.PipelineGraphs;
import dev.apus.internal.simulation.Simulation;
import java.util.LinkedHashMap;
import java.util.Map;

/** A user's pipeline, with stand-ins for all its sources and sinks, but for its logs. */
final class TestPipeline {
  private static final int DEFAULT_PARALLELISM = 3;

  /** As the user wrote it. */
  final Graph own;

  final Graph graph;
  final Map<String, MemorySource> sources = new LinkedHashMap<>();
  final Map<String, MemorySink> sinks = new LinkedHashMap<>();
  private final Map<String, InboxFeed> feeds = new LinkedHashMap<>();
  private final Map<String, LogTap> taps = new LinkedHashMap<>();
  private final TestSettings settings;

  TestPipeline(Pipeline pipeline, TestSettings settings) {
    this.settings = settings;
    own = PipelineGraphs.of(pipeline);
    Graph connected = own.connectedTo(this::replaceSource, this::replaceSink);
    graph =
        new Graph(
            own.name(),
            connected.steps().stream().map(TestPipeline::withoutRateLimit).toList(),
            parallelismOf(own),
            own.keyGroups(),
            own.pins(),
            own.dropped(),
            own.lossAccepted(),
            own.repairs(),
            own.retention(),
            own.assignments());
    settings.partitions.keySet().forEach(this::source);
  }

  void startOn(Simulation simulation) {
    feeds.values().forEach(InboxFeed::noteStart);
    simulation
        .throughCodecs()
        .decorating(this::aroundLogs)
        .withDeterminismCheck(settings.checksDeterminism ? 1 : 0)
        .start(graph);
    announceInput(simulation);
  }

  /** Has the job read what was added to its sources. */
  void announceInput(Simulation simulation) {
    sources.keySet().forEach(simulation::wakeSource);
    feeds.values().forEach(feed -> feed.send(simulation));
  }

  /** Gives the sinks what the job has added to its logs. */
  void collectOutput(Simulation simulation) {
    taps.values().forEach(tap -> tap.collect(simulation));
  }

  MemorySource source(String name) {
    return named("source", name, sources);
  }

  InboxFeed feed(String inbox) {
    return named("inbox", inbox, feeds);
  }

  MemorySink sink(String name) {
    return named("sink", name, sinks);
  }

  static <T> T named(String kind, String name, Map<String, T> all) {
    T found = all.get(name);
    if (found == null) {
      throw new ApusException(
          "The pipeline has no %s '%s'. Give one of %s.".formatted(kind, name, all.keySet()));
    }
    return found;
  }

  /** For values that the pipeline writes with its own codec, and the test reads with another. */
  static void checkCanRead(String what, Codec<?> own, Codec<?> given) {
    if (!Evolution.sameBytes(own.schema(), given.schema())) {
      throw otherCodec(what, own, given);
    }
  }

  /** For values that go the other way. */
  static void checkCanWrite(String what, Codec<?> own, Codec<?> given) {
    if (!Evolution.sameBytes(given.schema(), own.schema())) {
      throw otherCodec(what, own, given);
    }
  }

  private static ApusException otherCodec(String what, Codec<?> own, Codec<?> given) {
    return new ApusException(
        "%s are %s, not %s. Give the codec that the pipeline has for them."
            .formatted(what, own.schema(), given.schema()));
  }

  private int parallelismOf(Graph own) {
    if (settings.parallelism > 0) {
      return settings.parallelism;
    }
    if (own.parallelism() > 0) {
      return own.parallelism();
    }
    return own.keyGroups() > 0
        ? Math.min(own.keyGroups(), DEFAULT_PARALLELISM)
        : DEFAULT_PARALLELISM;
  }

  private static Step withoutRateLimit(Step step) {
    SourceSpec reading = step.reading();
    if (reading == null) {
      return step;
    }
    return new Step(
        step.name(),
        step.kind(),
        step.options(),
        step.keys(),
        step.inputs(),
        step.ports(),
        step.states(),
        step.ordered(),
        step.readsIds(),
        step.code(),
        new SourceSpec(
            reading.source(), reading.watermarks(), Double.POSITIVE_INFINITY, reading.verbatim()),
        step.sink());
  }

  private Source<Object, Object> replaceSource(Step step) {
    if (requireNonNull(step.reading()).source() instanceof ConstantSource) {
      return step.reading().source();
    }
    MemorySource source =
        new MemorySource(
            step.name(),
            requireNonNull(step.reading()).source().codec(),
            settings.partitions.getOrDefault(step.name(), 1));
    sources.put(step.name(), source);
    if ((Object) step.reading().source() instanceof InboxSource) {
      return feeds.computeIfAbsent(step.name(), unused -> new InboxFeed(source)).unconnected();
    }
    return Unchecked.cast(source);
  }

  private Sink<Object, Object> replaceSink(Step step) {
    MemorySink sink = new MemorySink(step.name(), step.inputs().get(0).codec());
    sinks.put(step.name(), sink);
    if ((Object) step.sink() instanceof LogSink<?> log) {
      return taps.computeIfAbsent(step.name(), unused -> new LogTap(sink, log.spec()))
          .unconnected();
    }
    return sink.connector();
  }

  private Graph aroundLogs(Graph connected) {
    return connected.connectedTo(
        step -> {
          Source<Object, Object> source = requireNonNull(step.reading()).source();
          InboxFeed feed = feeds.get(step.name());
          return feed == null ? source : feed.reading(source);
        },
        step -> {
          Sink<Object, Object> sink = requireNonNull(step.sink());
          return taps.containsKey(step.name()) ? LogTap.withoutLinger(sink) : sink;
        });
  }
}
