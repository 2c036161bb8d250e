package dev.apus.support;

import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.codec.Samples;
import dev.apus.function.Dependency;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.function.Timers;
import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListState;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the journal holds of a drained job with every kind of subtask and of state. */
public record StoredJob(Graph graph, Map<String, List<LedgerRecord>> ledgers) {
  public static final String NAME = "stored";

  /** The Swift map that has the state. */
  public static final String KEEPER = "keeper";

  public static final StoredJob DRAINED = run();

  public byte[] manifestBytes() {
    List<LedgerRecord> records = ledgers.get(Manifest.ledgerIdOf(NAME));
    return records.get(records.size() - 1).payload();
  }

  public Manifest manifest() {
    return Manifest.fromBytes(manifestBytes());
  }

  public Plan plan() {
    return manifest().layout().plan(graph);
  }

  /** The first of a step's two subtasks. */
  public static Address addressOf(String step) {
    return new Address(NAME, 1, step, 0);
  }

  /** The largest record of a step's first subtask. */
  public byte[] largestCommitOf(String step) {
    return ledgers.get(addressOf(step).ledgerId()).stream()
        .map(LedgerRecord::payload)
        .reduce((one, other) -> one.length >= other.length ? one : other)
        .orElseThrow();
  }

  /** The same commit, with other bytes for the cells of its checkpoint. */
  public static byte[] withCells(byte[] commit, byte[] cells) {
    Commit sound = Commit.fromBytes(commit);
    Checkpoint old = sound.checkpoint().orElseThrow();
    Checkpoint changed =
        new Checkpoint(old.epoch(), old.made(), old.progress(), old.counts(), StateDelta.of(cells));
    return new Commit(
            sound.floors(),
            sound.totals(),
            Optional.of(changed),
            sound.epoch(),
            sound.sink(),
            List.of())
        .toBytes();
  }

  public static byte[] cellsOf(byte[] commit) {
    return Commit.fromBytes(commit).checkpoint().orElseThrow().changes().cells();
  }

  private static StoredJob run() {
    ListSource<String> words = ListSource.following(Codec.STRING);
    List<String> keys = List.of("a", "b", "cc", "d", "a key that is long", "é", "a", "b");
    words.add("p0", keys).add("p1", keys);
    Pipeline pipeline = Pipeline.named(NAME).parallelism(2);
    Jobs.count(
            pipeline
                .source("words", words)
                .watermarks(Watermarks.ofMillis(String::length, Duration.ofSeconds(1)))
                .keyBy(word -> word, Codec.STRING)
                .swift(KEEPER, Codec.STRING, StoredJob::keep)
                .dependingOn(Dependency.INPUTS)
                .keyBy(word -> word, Codec.STRING))
        .rebalance()
        .sink("out", new Results<>(Codec.LONG).sink());
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.catchUp();
    return new StoredJob(simulation.graph(), simulation.ledgers());
  }

  private static Handler<String> keep(KeyedContext<String> context, Output<String> out) {
    TimeToLive life = TimeToLive.ofProcessingTime(Duration.ofDays(36_500));
    ValueState<Samples.Point> value = context.register(States.value("value", Samples.POINT));
    ListState<String> list = context.register(States.list("list", Codec.STRING).expiring(life));
    MapState<String, Samples.Meter> map =
        context.register(States.map("map", Codec.STRING, Codec.ofRecord(Samples.Meter.class)));
    Timeline<Long> timeline = context.register(Timeline.of("timeline", Codec.LONG));
    ListState<String> shared = context.register(States.operatorList("shared", Codec.STRING));
    Timers timers = context.timers();
    context.onTimer(timer -> value.clear());
    return word -> {
      value.set(new Samples.Point(word.length(), -1));
      list.add(word);
      map.put(word, new Samples.Meter(word, list.size()));
      timeline.put(list.size(), 7L);
      shared.add(word);
      timers.set(TimeDomain.EVENT_TIME, 5000 + list.size());
      out.emit(word);
    };
  }
}
