package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.Context;
import dev.apus.function.Dependency;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.BroadcastSpec;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Broadcast state is the same in every subtask, and only its own input changes it. */
class BroadcastStateTest {
  record Seen(int subtask, String text) {}

  private static final Codec<Seen> SEEN = Codec.ofRecord(Seen.class);
  private static final BroadcastSpec<String, String> RULES =
      States.broadcast("rules", Codec.STRING, Codec.STRING);
  private static final ValueSpec<Integer> VISITS = States.value("visits", Codec.INT);

  /** Two inputs, of which the rules are broadcast, and the results of the step that they feed. */
  private static final class Rig {
    final ListSource<String> records = ListSource.following(Codec.STRING);
    final ListSource<String> rules = ListSource.following(Codec.STRING);
    final Results<Seen> seen = new Results<>(SEEN);

    Pipeline unkeyed(
        int parallelism,
        boolean swift,
        CoProcessor<KeyedContext<Void>, String, String, Seen> code) {
      Pipeline pipeline = Pipeline.named("rules").parallelism(parallelism);
      ConnectedStreams<Void, String, String> both =
          pipeline
              .source("records", records)
              .rebalance()
              .connect(pipeline.source("rules", rules).broadcast());
      (swift ? both.swift("apply", SEEN, code) : both.transform("apply", SEEN, code))
          .sink("seen", seen.sink());
      return pipeline;
    }

    Pipeline keyed(
        int parallelism,
        CoProcessor<KeyedContext<String>, String, String, Seen> code,
        Dependency... further) {
      Pipeline pipeline = Pipeline.named("rules").parallelism(parallelism);
      pipeline
          .source("records", records)
          .keyBy(record -> record, Codec.STRING)
          .connect(pipeline.source("rules", rules).broadcast())
          .transform("apply", SEEN, code)
          .dependingOn(Dependency.INPUTS, further)
          .sink("seen", seen.sink());
      return pipeline;
    }

    List<String> seenBy(int subtask) {
      return seen.records().stream().filter(one -> one.subtask == subtask).map(Seen::text).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everySubtaskSeesTheUpdatesOfManyPartitionsInOneOrder(boolean swift) {
    Simulation.forSeeds(
        12,
        simulation -> {
          Rig rig = new Rig();
          List<String> updates = new ArrayList<>();
          for (String partition : List.of("a", "b", "c")) {
            rig.rules.add(partition, numbered(partition, 8));
            updates.addAll(numbered(partition, 8));
          }
          simulation
              .start(rig.unkeyed(3, swift, BroadcastStateTest::chain))
              .runFor(simulation.random().nextInt(300));
          simulation.restart();
          simulation.catchUp();

          List<String> order = rig.seenBy(0);
          assertThat(order).hasSameSizeAs(updates);
          assertThat(rig.seenBy(1)).isEqualTo(order);
          assertThat(rig.seenBy(2)).isEqualTo(order);
          List<String> stored = List.of(order.get(order.size() - 1).split(" "));
          assertThat(stored)
              .containsExactlyInAnyOrderElementsOf(updates)
              .containsSubsequence(numbered("b", 8));
        });
  }

  @Test
  void afterACrashAndARescaleEverySubtaskHasTheOneCommonCopy() {
    Simulation.forSeeds(
        15,
        simulation -> {
          Rig rig = new Rig();
          rig.rules.add("a", numbered("a", 5)).add("b", numbered("b", 5));
          simulation
              .start(rig.unkeyed(2, false, BroadcastStateTest::chain))
              .runFor(simulation.random().nextInt(300));
          simulation.start(rig.unkeyed(4, false, BroadcastStateTest::chain)).catchUp();
          int before = rig.seen.size();

          rig.rules.add("a", List.of("last"));
          simulation.start(rig.unkeyed(5, false, BroadcastStateTest::chain)).catchUp();

          List<Seen> last = rig.seen.records().stream().skip(before).toList();
          assertThat(last).extracting(Seen::subtask).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
          assertThat(last).extracting(Seen::text).containsOnly(last.get(0).text);
          assertThat(last.get(0).text.split(" ")).hasSize(11).doesNotHaveDuplicates();
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOtherInputReadsIt(boolean keyed) {
    Rig rig = new Rig();
    Pipeline pipeline =
        keyed
            ? rig.keyed(2, BroadcastStateTest::chain)
            : rig.unkeyed(2, false, BroadcastStateTest::chain);
    Simulation simulation = Simulation.calm();
    rig.rules.add("p0", List.of("rule"));
    simulation.start(pipeline).catchUp();

    rig.records.add("p0", List.of("x", "y"));
    simulation.start(pipeline).catchUp();

    assertThat(rig.seen.records())
        .extracting(Seen::text)
        .containsExactlyInAnyOrder("rule", "rule", "x under rule", "y under rule");
  }

  @ParameterizedTest
  @CsvSource({"true,put", "true,remove", "true,clear", "false,put", "false,remove", "false,clear"})
  void theOtherInputCannotWriteIt(boolean keyed, String write) {
    Rig rig = new Rig();
    Pipeline pipeline =
        keyed
            ? rig.keyed(2, BroadcastStateTest::meddle)
            : rig.unkeyed(2, false, BroadcastStateTest::meddle);
    Simulation simulation = Simulation.calm();
    rig.rules.add("p0", List.of("rule"));
    simulation.start(pipeline).catchUp();

    rig.records.add("p0", List.of(write));

    assertThatThrownBy(() -> simulation.start(pipeline).catchUp())
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("'rules'", "'apply'", "only in the handler of a broadcast input");
  }

  @Test
  void aPassVisitsEachStoredKeyOnceEvenIfACrashOrARescaleCutsItShort() {
    List<String> keys = numbered("key", 30);
    Simulation.forSeeds(
        20,
        simulation -> {
          Rig rig = new Rig();
          rig.records.add("p0", keys);
          simulation.start(rig.keyed(2, BroadcastStateTest::pass, Dependency.VISITS)).catchUp();

          rig.rules.add("p0", List.of("new"));
          simulation
              .start(rig.keyed(2, BroadcastStateTest::pass, Dependency.VISITS))
              .runFor(simulation.random().nextInt(300));
          simulation.start(rig.keyed(3, BroadcastStateTest::pass, Dependency.VISITS)).catchUp();

          assertThat(rig.seen.records())
              .extracting(Seen::text)
              .containsExactlyInAnyOrderElementsOf(
                  keys.stream().map(key -> key + " under new").toList());
          assertThat(simulation.scan("apply", VISITS, Codec.STRING).values())
              .hasSize(30)
              .containsOnly(1);
        });
  }

  @Test
  void theBroadcastHandlerHasNoKeyedStateAndOnlyItMayAskForAPass() {
    Rig writing = new Rig();
    writing.rules.add("p0", List.of("rule"));
    Pipeline writes =
        writing.keyed(
            1,
            (context, out) -> {
              ValueState<Integer> visits = context.register(VISITS);
              return CoProcessor.handlers(record -> {}, rule -> visits.set(1));
            });
    assertThatThrownBy(() -> Simulation.calm().start(writes).catchUp())
        .hasMessageContainingAll("'visits'", "belongs to a key");

    Rig asking = new Rig();
    asking.records.add("p0", List.of("key"));
    Pipeline asks =
        asking.keyed(
            1,
            (context, out) -> {
              context.onVisit(key -> {});
              return CoProcessor.handlers(record -> context.visitKeys(), rule -> {});
            });
    assertThatThrownBy(() -> Simulation.calm().start(asks).catchUp())
        .hasMessageContainingAll("'apply'", "handler of a broadcast input");
  }

  /** Appends each update to one entry, which so records their order. */
  private static CoProcessor.Handlers<String, String> chain(Context context, Output<Seen> out) {
    MapState<String, String> rules = context.register(RULES);
    return CoProcessor.handlers(
        record ->
            out.emit(
                new Seen(context.subtask(), record + " under " + rules.get("all").orElseThrow())),
        update -> {
          String all = rules.get("all").map(old -> old + " " + update).orElse(update);
          rules.put("all", all);
          out.emit(new Seen(context.subtask(), all));
        });
  }

  private static CoProcessor.Handlers<String, String> meddle(Context context, Output<Seen> out) {
    MapState<String, String> rules = context.register(RULES);
    return CoProcessor.handlers(
        write -> {
          switch (write) {
            case "put" -> rules.put("rule", "changed");
            case "remove" -> rules.remove("rule");
            default -> rules.clear();
          }
          out.emit(new Seen(context.subtask(), write));
        },
        rule -> rules.put(rule, rule));
  }

  private static CoProcessor.Handlers<String, String> pass(
      KeyedContext<String> context, Output<Seen> out) {
    MapState<String, String> rules = context.register(RULES);
    ValueState<Integer> visits = context.register(VISITS);
    context.onVisit(
        key -> {
          visits.set(visits.get().orElseThrow() + 1);
          out.emit(new Seen(context.subtask(), key + " under " + rules.get("all").orElseThrow()));
        });
    return CoProcessor.handlers(
        record -> visits.set(0),
        rule -> {
          rules.put("all", rule);
          context.visitKeys();
        });
  }

  private static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }
}
