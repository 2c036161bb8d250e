package dev.apus.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.BadRecord;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.StepStream;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.Operation.Handles;
import dev.apus.state.Operation.Kind;
import dev.apus.state.Operation.Plain;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Each kind of keyed state agrees with a plain collection, in a Transform and in a Swift map, under
 * random operations, failed calls, crashes, restarts, rescales and other migrations.
 */
class KeyedStatePropertiesTest {
  private static final int TRIES = 6;
  private static final int ROUNDS = 4;
  private static final int CALLS_PER_ROUND = 30;

  /** Keys that fit in a word, keys that do not, and long ones that differ only at their ends. */
  private static final List<String> KEYS =
      List.of("", "a", "b", "1234567", "12345678", "k".repeat(300) + "a", "k".repeat(300) + "b");

  record Use(int operation, String word) {}

  record Call(int number, String key, List<Use> uses, boolean fails) {}

  @Property(seed = "1", tries = TRIES, shrinking = ShrinkingMode.OFF)
  void valueState(@ForAll long seed) {
    agrees(seed, Kind.VALUE);
  }

  @Property(seed = "2", tries = TRIES, shrinking = ShrinkingMode.OFF)
  void listState(@ForAll long seed) {
    agrees(seed, Kind.LIST);
  }

  @Property(seed = "3", tries = TRIES, shrinking = ShrinkingMode.OFF)
  void mapState(@ForAll long seed) {
    agrees(seed, Kind.MAP);
  }

  @Property(seed = "4", tries = TRIES, shrinking = ShrinkingMode.OFF)
  void reducingState(@ForAll long seed) {
    agrees(seed, Kind.REDUCING);
  }

  @Property(seed = "5", tries = TRIES, shrinking = ShrinkingMode.OFF)
  void aggregatingState(@ForAll long seed) {
    agrees(seed, Kind.AGGREGATING);
  }

  @Property(seed = "6", tries = TRIES, shrinking = ShrinkingMode.OFF)
  void allKindsInOneStep(@ForAll long seed) {
    agrees(seed, Kind.values());
  }

  private static void agrees(long seed, Kind... kinds) {
    List<Integer> operations =
        IntStream.range(0, Operation.ALL.size())
            .filter(i -> Set.of(kinds).contains(Operation.ALL.get(i).kind()))
            .boxed()
            .toList();
    new Trial(seed, false).run(operations);
    new Trial(seed, true).run(operations);
  }

  private static final class Trial {
    private final Simulation simulation;
    private final Random random;
    private final boolean swift;
    private final ListSource<Call> calls = ListSource.following(Codec.ofRecord(Call.class));
    private final Results<KeyValue<Integer, String>> answers =
        new Results<>(KeyValue.codec(Codec.INT, Codec.STRING));
    private final Results<BadRecord> letters = new Results<>(BadRecord.CODEC);
    private final Map<String, Plain> model = new HashMap<>();
    private final List<KeyValue<Integer, String>> expected = new ArrayList<>();
    private int made;
    private int extraSinks;

    Trial(long seed, boolean swift) {
      this.swift = swift;
      simulation = new Simulation(seed);
      random = new Random(seed);
    }

    void run(List<Integer> operations) {
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < CALLS_PER_ROUND; i++) {
          add(randomCall(operations));
        }
        simulation.start(pipeline(1 + random.nextInt(3))).runFor(random.nextInt(300));
        if (random.nextBoolean()) {
          migrate();
        }
        if (round == ROUNDS - 1 || random.nextBoolean()) {
          simulation.catchUp();
        }
      }
      simulation.restart();
      assertThat(answers.records()).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(letters.size()).isEqualTo(made - expected.size());
      assertStored(Operation.VALUE, plain -> Operation.joined(plain.value, ""));
      assertStored(Operation.LIST, plain -> Optional.of(plain.list).filter(l -> !l.isEmpty()));
      assertStored(Operation.MAP, plain -> Optional.of(plain.map).filter(m -> !m.isEmpty()));
      assertStored(Operation.REDUCING, plain -> Operation.joined(plain.reducing, ""));
      assertStored(Operation.AGGREGATING, plain -> Operation.joined(plain.aggregating, "+"));
    }

    /** One more step makes a new generation, in which each subtask keeps its keys. */
    private void migrate() {
      simulation.drain();
      extraSinks++;
      simulation.start(pipeline(simulation.status().parallelism())).runFor(random.nextInt(100));
    }

    private Call randomCall(List<Integer> operations) {
      List<Use> uses = new ArrayList<>();
      for (int left = 1 + random.nextInt(4); left > 0; left--) {
        uses.add(new Use(pick(operations), letter() + made + letter()));
      }
      return new Call(made++, pick(KEYS), uses, random.nextInt(5) == 0);
    }

    private void add(Call call) {
      calls.add("p0", List.of(call));
      if (!call.fails) {
        Plain plain = model.computeIfAbsent(call.key, key -> new Plain());
        StringBuilder seen = new StringBuilder();
        for (Use use : call.uses) {
          seen.append(Operation.ALL.get(use.operation).onPlain().apply(plain, use.word));
        }
        expected.add(new KeyValue<>(call.number, seen.toString()));
      }
    }

    private Pipeline pipeline(int parallelism) {
      Processor<KeyedContext<String>, Call, KeyValue<Integer, String>> applying =
          (context, out) -> {
            Handles handles = new Handles(context);
            return call -> {
              StringBuilder seen = new StringBuilder();
              for (Use use : call.uses) {
                seen.append(Operation.ALL.get(use.operation).onState().apply(handles, use.word));
              }
              out.emit(new KeyValue<>(call.number, seen.toString()));
              if (call.fails && swift) {
                context.reject("as planned");
              } else if (call.fails) {
                throw new IOException("as planned");
              }
            };
          };
      Pipeline pipeline = Pipeline.named("model").parallelism(parallelism);
      KeyedStream<String, Call> keyed =
          pipeline.source("calls", calls).keyBy(Call::key, Codec.STRING);
      Codec<KeyValue<Integer, String>> codec = KeyValue.codec(Codec.INT, Codec.STRING);
      StepStream<KeyValue<Integer, String>> step =
          swift ? keyed.swift("step", codec, applying) : keyed.transform("step", codec, applying);
      step.sink("answers", answers.sink());
      IntStream.range(0, extraSinks).forEach(i -> step.sink("extra" + i, Sinks.discarding()));
      step.deadLetters().sink("letters", letters.sink());
      return pipeline;
    }

    private <R> void assertStored(KeyedSpec<?, R> spec, Function<Plain, Optional<?>> part) {
      Map<String, Object> held = new HashMap<>();
      model.forEach((key, plain) -> part.apply(plain).ifPresent(value -> held.put(key, value)));
      assertThat(simulation.scan("step", spec, Codec.STRING)).as(spec.name()).isEqualTo(held);
    }

    private String letter() {
      return pick(List.of("a", "b", "c", "d", "e"));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
