package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.AggregatingSpec;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.BroadcastSpec;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.OperatorListSpec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Migration functions convert every kind of state once, and can then be removed. */
class StateMigrationTest {
  private static final Function<Integer, String> CONVERT = number -> "#" + number;
  private static final TimeToLive LONG_LIFE = TimeToLive.ofProcessingTime(Duration.ofDays(1));

  /** One state of each kind, all of one type. */
  private record Kinds<T>(
      ValueSpec<T> value,
      ListSpec<T> list,
      ListSpec<T> expiring,
      MapSpec<String, T> map,
      ReducingSpec<T> reducing,
      AggregatingSpec<T, T, String> aggregating,
      OperatorListSpec<T> operatorList,
      OperatorListSpec<T> union,
      BroadcastSpec<String, T> broadcast) {
    static <T> Kinds<T> of(Codec<T> codec, T zero) {
      return new Kinds<>(
          States.value("value", codec),
          States.list("list", codec),
          States.list("expiring", codec).expiring(LONG_LIFE),
          States.map("map", Codec.STRING, codec),
          States.reducing("reducing", codec, (first, second) -> second),
          States.aggregating(
              "aggregating",
              codec,
              Aggregator.<T, T, String>of(() -> zero, (sum, next) -> next, sum -> "<" + sum + ">")),
          States.operatorList("operator-list", codec),
          States.unionList("union", codec),
          States.broadcast("broadcast", Codec.STRING, codec));
    }

    <O> Kinds<T> migrating(Codec<O> old, Function<O, T> function) {
      return new Kinds<>(
          value.migrating(old, function),
          list.migrating(old, function),
          expiring.migrating(old, function),
          map.migrating(old, function),
          reducing.migrating(old, function),
          aggregating.migrating(old, function),
          operatorList.migrating(old, function),
          union.migrating(old, function),
          broadcast.migrating(old, function));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyKindIsConvertedAndTheMigrationCanThenBeRemoved(boolean drained) {
    Kinds<String> texts = Kinds.of(Codec.STRING, "");
    String converted = "#2 [#1, #2] [#1, #2] [k1=#1, k2=#2] #2 <#2> [#1, #2] [#1, #2] [rule=#7]";
    Simulation.forSeeds(
        12,
        simulation -> {
          Rig rig = new Rig();
          rig.rules.add("p0", List.of(7));
          rig.numbers.add("p0", List.of(1, 2));
          simulation
              .start(rig.pipeline(Kinds.of(Codec.INT, 0), number -> number))
              .runUntil(() -> rig.shown.size() == 3);
          if (drained) {
            simulation.drain();
          }

          // Only the start is awaited, since that is when the state is promised to be rewritten.
          simulation.start(rig.pipeline(texts.migrating(Codec.INT, CONVERT), CONVERT));
          rig.numbers.add("p0", List.of(0));
          simulation.start(rig.pipeline(texts, CONVERT)).catchUp();

          assertThat(rig.shown.records()).hasSize(4).endsWith(converted);
        });
  }

  @Test
  void aMigrationThatIsLeftInPlaceIsNotAppliedAgain() {
    Rig rig = new Rig();
    rig.numbers.add("p0", List.of(1));
    Simulation simulation = Simulation.calm();
    simulation.start(rig.pipeline(Kinds.of(Codec.INT, 0), number -> number)).catchUp();
    Kinds<Long> cents = Kinds.of(Codec.LONG, 0L).migrating(Codec.INT, euros -> euros * 100L);

    for (int start = 0; start < 2; start++) {
      rig.numbers.add("p0", List.of(0));
      simulation.start(rig.pipeline(cents, Integer::longValue)).catchUp();
    }

    String converted = "100 [100] [100] [k1=100] 100 <100> [100] [100] []";
    assertThat(rig.shown.records()).containsExactly("stored", converted, converted);
  }

  /** A job that puts each number into every state of one key, and shows them all on a zero. */
  private static final class Rig {
    final ListSource<Integer> numbers = ListSource.following(Codec.INT);
    final ListSource<Integer> rules = ListSource.following(Codec.INT);
    final Results<String> shown = new Results<>(Codec.STRING);

    <T> Pipeline pipeline(Kinds<T> kinds, Function<Integer, T> typed) {
      Pipeline pipeline = Pipeline.named("kinds").parallelism(1);
      pipeline
          .source("numbers", numbers)
          .keyBy(number -> "key", Codec.STRING)
          .connect(pipeline.source("rules", rules).broadcast())
          .<String>transform(
              "keep", Codec.STRING, (context, out) -> keep(kinds, typed, context, out))
          .sink("shown", shown.sink());
      return pipeline;
    }

    private static <T> CoProcessor.Handlers<Integer, Integer> keep(
        Kinds<T> kinds,
        Function<Integer, T> typed,
        KeyedContext<String> context,
        Output<String> out) {
      ValueState<T> value = context.register(kinds.value);
      ListState<T> list = context.register(kinds.list);
      ListState<T> expiring = context.register(kinds.expiring);
      MapState<String, T> map = context.register(kinds.map);
      ReducingState<T> reducing = context.register(kinds.reducing);
      AggregatingState<T, String> aggregating = context.register(kinds.aggregating);
      ListState<T> operatorList = context.register(kinds.operatorList);
      ListState<T> union = context.register(kinds.union);
      MapState<String, T> broadcast = context.register(kinds.broadcast);
      return CoProcessor.handlers(
          number -> {
            if (number == 0) {
              out.emit(
                  "%s %s %s %s %s %s %s %s %s"
                      .formatted(
                          value.get().orElseThrow(),
                          list.get(),
                          expiring.get(),
                          map.entries(),
                          reducing.get().orElseThrow(),
                          aggregating.get().orElseThrow(),
                          operatorList.get(),
                          union.get(),
                          broadcast.entries()));
              return;
            }
            T element = typed.apply(number);
            value.set(element);
            map.put("k" + number, element);
            reducing.add(element);
            aggregating.add(element);
            List.of(list, expiring, operatorList, union).forEach(state -> state.add(element));
            out.emit("stored");
          },
          rule -> {
            broadcast.put("rule", typed.apply(rule));
            out.emit("stored");
          });
    }
  }
}
