package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A later build reads, or converts, what an earlier one stored. */
class StateEvolutionTest {
  record Use(String id, long amount) {}

  record Meter(String id, long total) {}

  record MeterWithUnit(String id, String unit, long total) {}

  record Total(long total) {}

  /** How the earlier build stops. */
  enum Stop {
    DRAIN,
    CRASH
  }

  private static final Codec<Use> USE = Codec.ofRecord(Use.class);
  private static final Codec<Meter> METER = Codec.ofRecord(Meter.class);
  private static final Codec<Total> TOTAL = Codec.ofRecord(Total.class);
  private static final ValueSpec<Meter> METERS = States.value("meter", METER);
  private static final ValueSpec<Total> TOTALS = States.value("meter", TOTAL);
  private static final ValueSpec<String> TEXTS = States.value("meter", Codec.STRING);

  @ParameterizedTest
  @EnumSource
  void aRecordGainsAFieldAtItsDefault(Stop stop) {
    ValueSpec<MeterWithUnit> wider =
        States.value("meter", Codec.ofRecord(MeterWithUnit.class).withDefault("unit", "kWh"));
    Simulation.forSeeds(
        16,
        simulation -> {
          Meters meters = new Meters(simulation, simulation.random().nextBoolean());
          meters.storeTwelveAndFive(stop);

          meters.uses.add("p0", List.of(new Use("m1", 3)));
          simulation
              .start(
                  meters.pipeline(
                      wider,
                      MeterWithUnit::total,
                      (sum, old) ->
                          new MeterWithUnit(
                              sum.id, old.map(MeterWithUnit::unit).orElse("kWh"), sum.amount)))
              .catchUp();

          assertThat(simulation.scan("meters", wider, Codec.STRING))
              .isEqualTo(
                  Map.of(
                      "m1",
                      new MeterWithUnit("m1", "kWh", 15),
                      "m2",
                      new MeterWithUnit("m2", "kWh", 5)));
          assertThat(meters.totals.records()).containsExactlyInAnyOrder(12L, 5L, 15L);
        });
  }

  @ParameterizedTest
  @EnumSource
  void aRecordLosesAField(Stop stop) {
    Simulation.forSeeds(
        10,
        simulation -> {
          Meters meters = new Meters(simulation, simulation.random().nextBoolean());
          meters.storeTwelveAndFive(stop);

          meters.uses.add("p0", List.of(new Use("m1", 3)));
          simulation
              .start(meters.pipeline(TOTALS, Total::total, (sum, old) -> new Total(sum.amount)))
              .catchUp();

          assertThat(simulation.scan("meters", TOTALS, Codec.STRING))
              .isEqualTo(Map.of("m1", new Total(15), "m2", new Total(5)));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aMigrationThatFailsLosesNothing(Stop stop) {
    Simulation.forSeeds(
        8,
        simulation -> {
          Meters meters = new Meters(simulation, false);
          meters.storeTwelveAndFive(stop);
          Function<Meter, String> faulty =
              meter -> {
                if (meter.id.equals("m2")) {
                  throw new IllegalStateException("a slip");
                }
                return String.valueOf(meter.total);
              };

          assertThatThrownBy(() -> simulation.start(meters.asText(TEXTS.migrating(METER, faulty))))
              .isInstanceOf(ApusException.class)
              .hasMessageContainingAll("state 'meter'", "step 'meters'", "m2", "a slip");

          meters.uses.add("p0", List.of(new Use("m1", 3)));
          simulation
              .start(meters.asText(TEXTS.migrating(METER, meter -> String.valueOf(meter.total))))
              .catchUp();
          assertThat(simulation.scan("meters", TEXTS, Codec.STRING))
              .isEqualTo(Map.of("m1", "15", "m2", "5"));
        });
  }

  @Test
  void theOldBuildContinuesADrainedJobWhoseMigrationFailed() {
    Simulation simulation = Simulation.calm();
    Meters meters = new Meters(simulation, false);
    meters.storeTwelveAndFive(Stop.DRAIN);
    assertThatThrownBy(
            () ->
                simulation.start(
                    meters.asText(TEXTS.migrating(METER, meter -> meter.id.substring(9)))))
        .hasMessageContaining("Nothing is lost");

    meters.uses.add("p0", List.of(new Use("m1", 3)));
    simulation.start(meters.original()).catchUp();

    assertThat(simulation.scan("meters", METERS, Codec.STRING))
        .isEqualTo(Map.of("m1", new Meter("m1", 15), "m2", new Meter("m2", 5)));
  }

  /** A job that adds up each meter's use, in state of any type. */
  private static final class Meters {
    final ListSource<Use> uses = ListSource.following(USE);
    final Results<Long> totals = new Results<>(Codec.LONG);
    private final Simulation simulation;
    private final boolean swift;

    Meters(Simulation simulation, boolean swift) {
      this.simulation = simulation;
      this.swift = swift;
    }

    void storeTwelveAndFive(Stop stop) {
      uses.add("p0", List.of(new Use("m1", 12), new Use("m2", 5)));
      simulation.start(original()).runUntil(() -> totals.size() == 2);
      if (stop == Stop.DRAIN) {
        simulation.drain();
      }
    }

    Pipeline original() {
      return pipeline(METERS, Meter::total, (sum, old) -> new Meter(sum.id, sum.amount));
    }

    Pipeline asText(ValueSpec<String> spec) {
      return pipeline(spec, Long::parseLong, (sum, old) -> String.valueOf(sum.amount));
    }

    <T> Pipeline pipeline(
        ValueSpec<T> spec, ToLongFunction<T> totalOf, BiFunction<Use, Optional<T>, T> stored) {
      Processor<KeyedContext<String>, Use, Long> code =
          (context, out) -> {
            ValueState<T> meter = context.register(spec);
            return use -> {
              long total = use.amount + meter.get().map(totalOf::applyAsLong).orElse(0L);
              meter.set(stored.apply(new Use(use.id, total), meter.get()));
              out.emit(total);
            };
          };
      Pipeline pipeline = Pipeline.named("meters").parallelism(2);
      KeyedStream<String, Use> keyed = pipeline.source("uses", uses).keyBy(Use::id, Codec.STRING);
      (swift
              ? keyed.swift("meters", Codec.LONG, code)
              : keyed.transform("meters", Codec.LONG, code))
          .sink("totals", totals.sink());
      return pipeline;
    }
  }
}
