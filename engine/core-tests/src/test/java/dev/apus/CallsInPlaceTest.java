package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys without an entity may be taken as their records come, and those with one after them. */
class CallsInPlaceTest {
  private static final int RECORDS = 240;
  private static final int KEYS = 60;

  private record Seen(long key, long number, long before, int chance) {}

  private record Last(long number, int chance) {}

  private static final Codec<Seen> SEEN = Codec.ofRecord(Seen.class);
  private static final ValueSpec<Last> LAST = States.value("last", Codec.ofRecord(Last.class));

  /** A key has as many bytes as it says, so some are long, and one looks like a vacant row. */
  private record Padded() implements Codec<Long> {
    @Override
    public void encode(Long key, Encoder out) {
      out.writeRaw(new byte[key.intValue()], 0, key.intValue());
    }

    @Override
    public Long decode(Decoder in) {
      return (long) in.readRaw(in.remaining()).length;
    }

    @Override
    public Schema schema() {
      return Schema.opaque("padded");
    }
  }

  /** In the last two the order between keys shows in a replay, so it must be kept. */
  private enum Setting {
    SWIFT,
    TRANSFORM,
    SWIFT_WITH_A_LANE,
    SWIFT_BEFORE_CHANCE
  }

  @ParameterizedTest
  @EnumSource(Setting.class)
  void eachKeyKeepsItsOrderWhicheverKeysHaveAnEntity(Setting stage) {
    Simulation.forSeeds(
        60,
        simulation -> {
          // Key 0 is frequent, so that its state grows until it is spilled even with an entity.
          List<Long> keys =
              simulation
                  .random()
                  .longs(RECORDS, -KEYS / 5, KEYS)
                  .map(key -> Math.max(0, key))
                  .boxed()
                  .toList();
          Results<Seen> results = new Results<>(SEEN);

          simulation.start(pipeline(stage, keys, results)).await();

          List<Seen> expected = new ArrayList<>();
          for (int number = 0; number < RECORDS; number++) {
            long key = keys.get(number);
            expected.add(new Seen(key, number, keys.subList(0, number).lastIndexOf(key), 0));
          }
          assertThat(results.records())
              .map(seen -> new Seen(seen.key, seen.number, seen.before, 0))
              .containsExactlyInAnyOrderElementsOf(expected);
        });
  }

  @Test
  void aCallThatRejectsLeavesNoWriteAndNoOutput() {
    Simulation.forSeeds(
        20,
        simulation -> {
          Results<Long> results = new Results<>(Codec.LONG);
          Pipeline pipeline = Pipeline.named("in-place").parallelism(2);
          numbers(pipeline)
              .keyBy(number -> number % KEYS, Codec.LONG)
              .<Long>swift(
                  "count",
                  Codec.LONG,
                  (context, out) -> {
                    ValueState<Long> count = context.register(States.value("count", Codec.LONG));
                    return number -> {
                      count.set(count.orElse(0L) + 1);
                      out.emit(count.orElse(0L));
                      if (number / KEYS == 1) {
                        context.reject("the second of its key");
                      }
                    };
                  })
              .sink("results", results.sink());

          simulation.start(pipeline).await();

          assertThat(results.records())
              .containsExactlyInAnyOrderElementsOf(
                  LongStream.range(0, 3 * KEYS).map(i -> 1 + i / KEYS).boxed().toList());
        });
  }

  private static Pipeline pipeline(Setting stage, List<Long> keys, Results<Seen> results) {
    Pipeline pipeline = Pipeline.named("in-place").parallelism(2);

    KeyedStream<Long, Long> keyed =
        numbers(pipeline).keyBy(number -> keys.get(number.intValue()), new Padded());
    Processor<KeyedContext<Long>, Long, Seen> code =
        (context, out) -> {
          ValueState<Last> last = context.register(LAST);
          ListState<Long> all = context.register(States.list("all", Codec.LONG));
          return number -> {
            int chance = context.random().nextInt();
            long before = last.get().map(Last::number).orElse(-1L);
            out.emit(new Seen(keys.get(number.intValue()), number, before, chance));
            last.set(new Last(number, chance));
            all.add(number);
          };
        };
    DataStream<Seen> seen =
        stage == Setting.TRANSFORM
            ? keyed.transform("last", SEEN, code)
            : keyed.swift("last", SEEN, code);
    DataStream<Seen> out =
        switch (stage) {
          case SWIFT, TRANSFORM -> seen;
          case SWIFT_WITH_A_LANE -> seen.rebalance();
          case SWIFT_BEFORE_CHANCE ->
              seen.swift(
                  "chance",
                  SEEN,
                  (context, next) ->
                      one ->
                          next.emit(
                              new Seen(
                                  one.key, one.number, one.before, context.random().nextInt())));
        };
    out.sink("results", results.sink());
    return pipeline;
  }

  private static DataStream<Long> numbers(Pipeline pipeline) {
    return pipeline.source(
        "numbers", ListSource.of(Codec.LONG, LongStream.range(0, RECORDS).boxed().toList()));
  }
}
