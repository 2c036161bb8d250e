package dev.apus.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.function.Dependency;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.MarkedSink;
import dev.apus.support.Results;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pipelines in which any loss, repeat or reordering shows. Each step adds a stamp to a record's
 * trail. A step with state also lists the record under its key, and stamps its place in that list,
 * the clock, a random number and the count of its timers, none of which a replay may change. It
 * also sets a timer in event time for each record, and lists those that fire.
 */
final class Trails {
  static final int KEYS = 7;
  static final Codec<Item> ITEM = Codec.ofRecord(Item.class);
  static final ListSpec<Item> SEEN = States.list("seen", ITEM);
  static final ListSpec<Long> FIRED = States.list("fired", Codec.LONG);
  private static final ValueSpec<Integer> TICKS = States.value("ticks", Codec.INT);

  record Stamp(String step, int place, long clock, int chance, int ticks) {}

  record Item(String id, List<Stamp> trail) {
    Item stamped(Stamp stamp) {
      return new Item(id, Stream.concat(trail.stream(), Stream.of(stamp)).toList());
    }

    int key() {
      return Math.floorMod(id.hashCode(), KEYS);
    }

    /** Each partition is in sequence, so no record is ever late. */
    long time() {
      return 1000 * Long.parseLong(id.substring(1));
    }

    String path() {
      return id + trail.stream().map(stamp -> ">" + stamp.step).collect(joining());
    }
  }

  /** A stream, and the paths of the records that a faultless run puts on it. */
  record Flow(DataStream<Item> stream, List<String> paths) {
    Flow and(Flow other) {
      return new Flow(
          stream.union(other.stream), Stream.concat(paths.stream(), other.paths.stream()).toList());
    }

    Flow spread() {
      return new Flow(stream.rebalance(), paths);
    }
  }

  /** The shapes in which the kinds of subtask can meet. */
  enum Topology {
    CHAIN,
    DIAMOND,
    SHUFFLE,
    MIXED,
    /** Each kind of stage has a sink, and no lane out. */
    ENDS,
    /** Each kind of stage has a sink beside its lanes. */
    TAPS
  }

  final Pipeline pipeline;

  /** For each step with state, the paths that it must list. */
  final Map<String, List<String>> expected = new LinkedHashMap<>();

  final List<String> expectedResults = new ArrayList<>();
  final List<String> sinks = new ArrayList<>();

  private final Results<Item> results;
  private final Random random;

  Trails(Topology topology, int parallelism, int records, Results<Item> results, Random random) {
    this.results = results;
    this.random = random;
    pipeline = Pipeline.named("trails").parallelism(parallelism);
    Flow last =
        switch (topology) {
          case CHAIN ->
              transform(
                  "k", swift("b", swift("a", source("s", records).and(source("t", records)))));
          case DIAMOND -> {
            Flow s = source("s", records);
            yield transform(
                "k", transform("x", swift("c", map("m", s.spread()).and(swift("a", s)))));
          }
          case SHUFFLE ->
              transform(
                  "k",
                  swift(
                      "a",
                      map("m", source("s", records).spread()).and(map("n", source("t", records)))));
          case MIXED -> {
            Flow m = map("m", transform("x", source("s", records)).and(source("t", records)));
            Flow n = map("n", m.spread());
            yield transform("k", map("f", swift("b", swift("a", m.and(n)))).and(n));
          }
          case ENDS -> {
            sink(map("m", source("s", records)));
            yield map("f", swift("b", swift("a", source("t", records))));
          }
          case TAPS ->
              swift("b", sink(transform("x", sink(swift("a", sink(source("s", records)))))));
        };
    sink(last);
  }

  private Flow sink(Flow in) {
    String name = "results" + sinks.size();
    in.stream.sink(name, new FlakySink<>(new MarkedSink<>(results.sink(), results.marks), random));
    sinks.add(name);
    expectedResults.addAll(in.paths);
    return in;
  }

  private Flow source(String name, int records) {
    ListSource<Item> source = ListSource.bounded(ITEM);
    List<String> ids = IntStream.range(0, records).mapToObj(i -> name + i).toList();
    for (int i = 0; i < records; i++) {
      source.add("p" + i % 3, List.of(new Item(ids.get(i), List.of())));
    }
    return new Flow(
        pipeline.source(name, source).watermarks(Watermarks.ofMillis(Item::time, Duration.ZERO)),
        ids);
  }

  private Flow map(String name, Flow in) {
    DataStream<Item> stream =
        in.stream.swift(
            name,
            ITEM,
            (context, out) ->
                item -> {
                  if (passes(item.path(), name)) {
                    out.emit(
                        item.stamped(
                            new Stamp(name, -1, context.now(), context.random().nextInt(), 0)));
                  }
                });
    return new Flow(stream, through(name, in, true));
  }

  private Flow swift(String name, Flow in) {
    expected.put(name, through(name, in, false));
    return new Flow(
        in.stream
            .keyBy(Item::key, Codec.INT)
            .swift(name, ITEM, listing(name, true))
            .dependingOn(Dependency.INPUTS),
        through(name, in, true));
  }

  private Flow transform(String name, Flow in) {
    expected.put(name, through(name, in, false));
    return new Flow(
        in.stream.keyBy(Item::key, Codec.INT).transform(name, ITEM, listing(name, false)),
        through(name, in, false));
  }

  private static Processor<KeyedContext<Integer>, Item, Item> listing(
      String name, boolean filters) {
    return (context, out) -> {
      ListState<Item> seen = context.register(SEEN);
      ValueState<Integer> ticks = context.register(TICKS);
      ListState<Long> fired = context.register(FIRED);
      context.onTimer(
          timer -> {
            ticks.set(ticks.orElse(0) + 1);
            if (timer.domain() == TimeDomain.EVENT_TIME) {
              fired.add(timer.time());
            }
          });
      return item -> {
        Item stamped =
            item.stamped(
                new Stamp(
                    name, seen.size(), context.now(), context.random().nextInt(), ticks.orElse(0)));
        assertThat(context.isLate()).as("is late").isFalse();
        context.timers().set(TimeDomain.EVENT_TIME, item.time() + seen.size());
        seen.add(stamped);
        context.timers().set(TimeDomain.PROCESSING_TIME, context.now() + 10);
        if (!filters || passes(item.path(), name)) {
          out.emit(stamped);
        }
      };
    };
  }

  private static List<String> through(String step, Flow in, boolean filters) {
    return in.paths.stream()
        .filter(path -> !filters || passes(path, step))
        .map(path -> path + ">" + step)
        .toList();
  }

  /** Swift steps drop a quarter, so that batches can be empty. */
  private static boolean passes(String path, String step) {
    return KeyWords.hash((path + step).hashCode()) % 4 != 0;
  }
}
