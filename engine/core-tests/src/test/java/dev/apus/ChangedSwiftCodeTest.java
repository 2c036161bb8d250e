package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListState;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** A Swift step with state is replayed through code that was changed without a new version. */
class ChangedSwiftCodeTest {
  private static final List<Long> INPUT = List.of(1L, 2L, 3L);

  private final Simulation simulation = Simulation.calm();

  @Test
  void otherFlatOutputStopsTheJob() {
    assertStops(Codec.LONG, emitting(n -> n), emitting(n -> n + 1));
  }

  @Test
  void otherTextStopsTheJob() {
    assertStops(Codec.STRING, emitting(n -> "a" + n), emitting(n -> "b" + n));
  }

  @Test
  void anotherFlatValueInStateStopsTheJob() {
    assertStops(
        Codec.LONG, storing(Codec.LONG, n -> List.of(n)), storing(Codec.LONG, n -> List.of(-n)));
  }

  @Test
  void otherTextInStateStopsTheJob() {
    assertStops(
        Codec.LONG,
        storing(Codec.STRING, n -> List.of("a")),
        storing(Codec.STRING, n -> List.of("b")));
  }

  @Test
  void aValueThatItsCallReplacesDoesNot() {
    assertGoesOn(
        storing(Codec.LONG, n -> List.of(7L, n)), storing(Codec.LONG, n -> List.of(8L, 9L, n)));
  }

  @Test
  void norDoWritesInAnotherOrder() {
    assertGoesOn(putting(List.of("a", "b")), putting(List.of("b", "a")));
  }

  @Test
  void norDoStatesThatAreRegisteredInAnotherOrderOrClearedOnOpening() {
    assertGoesOn(registering(List.of("a", "b")), registering(List.of("b", "a")));
  }

  @Test
  void norDoesACodecOfTheUsersThatNowWritesOtherBytes() {
    assertGoesOn(
        storing(new Versioned(1), n -> List.of(n)), storing(new Versioned(2), n -> List.of(n)));
  }

  @Test
  void norDoDeadLettersInOtherWords() {
    Results<String> results = new Results<>(Codec.STRING);
    Function<String, Pipeline> rejecting =
        reason -> {
          Pipeline pipeline = Pipeline.named("changed").parallelism(1);
          pipeline
              .source("numbers", ListSource.following(Codec.LONG).add("p0", INPUT))
              .keyBy(number -> number, Codec.LONG)
              .<Long>swift("step", Codec.LONG, (context, out) -> number -> context.reject(reason))
              .deadLetters()
              .map("reasons", Codec.STRING, BadRecord::reason)
              .sink("results", results.sink());
          return pipeline;
        };
    runUntilBeforeCut(rejecting.apply("no"), results);
    simulation.start(rejecting.apply("never")).catchUp();
    assertThat(results.records()).containsExactly("no", "no", "no");
  }

  private record Versioned(int version) implements Codec<Long> {
    @Override
    public void encode(Long value, Encoder out) {
      out.writeByte(version);
      out.writeLong(value);
    }

    @Override
    public Long decode(Decoder in) {
      in.readByte();
      return in.readLong();
    }

    @Override
    public Schema schema() {
      return Schema.opaque("versioned");
    }
  }

  private static Processor<KeyedContext<Long>, Long, Long> registering(List<String> names) {
    return (context, out) -> {
      names.forEach(name -> context.register(States.value(name, Codec.LONG)));
      ValueState<Long> state = context.register(States.value("a", Codec.LONG));
      ListState<Long> empty = context.register(States.operatorList("empty", Codec.LONG));
      context.onOpen(names.get(0).equals("a") ? () -> {} : empty::clear);
      return number -> {
        state.set(number);
        out.emit(number);
      };
    };
  }

  private static <O> Processor<KeyedContext<Long>, Long, O> emitting(LongFunction<O> result) {
    return (context, out) -> {
      context.register(States.value("unused", Codec.LONG));
      return number -> out.emit(result.apply(number));
    };
  }

  private static <S> Processor<KeyedContext<Long>, Long, Long> storing(
      Codec<S> codec, Function<Long, List<S>> values) {
    return (context, out) -> {
      ValueState<S> state = context.register(States.value("last", codec));
      return number -> {
        values.apply(number).forEach(state::set);
        out.emit(number);
      };
    };
  }

  private static Processor<KeyedContext<Long>, Long, Long> putting(List<String> keys) {
    return (context, out) -> {
      MapState<String, Long> state = context.register(States.map("map", Codec.STRING, Codec.LONG));
      return number -> {
        keys.forEach(key -> state.put(key, number));
        out.emit(number);
      };
    };
  }

  private <O> void assertStops(
      Codec<O> codec,
      Processor<KeyedContext<Long>, Long, O> before,
      Processor<KeyedContext<Long>, Long, O> after) {
    Results<O> results = crashBeforeCut(codec, before);
    assertThatThrownBy(() -> simulation.start(pipeline(codec, after, results)).catchUp())
        .hasMessageContainingAll("'step'", "when it was replayed");
    simulation.start(pipeline(codec, before, results)).catchUp();
    assertThat(results.records()).hasSameSizeAs(INPUT);
  }

  private void assertGoesOn(
      Processor<KeyedContext<Long>, Long, Long> before,
      Processor<KeyedContext<Long>, Long, Long> after) {
    Results<Long> results = crashBeforeCut(Codec.LONG, before);
    simulation.start(pipeline(Codec.LONG, after, results)).catchUp();
    assertThat(results.records()).containsExactlyInAnyOrderElementsOf(INPUT);
  }

  private <O> Results<O> crashBeforeCut(
      Codec<O> codec, Processor<KeyedContext<Long>, Long, O> code) {
    Results<O> results = new Results<>(codec);
    runUntilBeforeCut(pipeline(codec, code, results), results);
    return results;
  }

  /** The input does not end, so no cut is due when the results come. */
  private void runUntilBeforeCut(Pipeline pipeline, Results<?> results) {
    simulation.start(pipeline).runUntil(() -> results.size() == INPUT.size());
  }

  private static <O> Pipeline pipeline(
      Codec<O> codec, Processor<KeyedContext<Long>, Long, O> code, Results<O> results) {
    Pipeline pipeline = Pipeline.named("changed").parallelism(1);
    pipeline
        .source("numbers", ListSource.following(Codec.LONG).add("p0", INPUT))
        .keyBy(number -> number, Codec.LONG)
        .swift("step", codec, code)
        .sink("results", results.sink());
    return pipeline;
  }
}
