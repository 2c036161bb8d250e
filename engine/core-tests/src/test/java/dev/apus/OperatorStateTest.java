package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.Context;
import dev.apus.function.Handler;
import dev.apus.function.Output;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListState;
import dev.apus.state.OperatorListSpec;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the elements of list and union state are after a restart, and in a new generation. */
class OperatorStateTest {
  record Held(int subtask, List<String> list, List<String> other, List<String> union) {}

  private static final Codec<Held> HELD = Codec.ofRecord(Held.class);
  private static final String SHOW = "?";
  private static final OperatorListSpec<String> LIST = States.operatorList("list", Codec.STRING);
  private static final OperatorListSpec<String> OTHER = States.operatorList("other", Codec.STRING);
  private static final OperatorListSpec<String> UNION = States.unionList("entries", Codec.STRING);

  @ParameterizedTest
  @CsvSource({
    "a0 a1 a2|b0 b1 b2 b3,    a0 a1 a2|b0 b1|b2 b3",
    "a0 a1 a2|b0 b1 b2 b3,    a0 a1 a2|b0 b1 b2 b3",
    "a0|b0,                   a0|b0|",
    "a0 a1 a2|b0|c0 c1 c2,    a0 a1 a2 b0|c0 c1 c2",
    "a0 a1|b0 b1|c0 c1,       a0 a1 b0|b1 c0 c1",
    "a0 a1|b0 b1,             a0 a1|b0|b1",
    "|b0 b1|c0,               b0 b1 c0"
  })
  void listsAreCutIntoContiguousPiecesAndUnionsGoToAll(String saved, String restored) {
    List<String> all = joined(lists(saved));
    // A fault may start the process again, which would share the union out once more.
    Simulation simulation = Simulation.calm();
    Holders holders = new Holders(simulation);
    holders.commands.add("p0", all);
    simulation.start(holders.pipeline(lists(saved).size())).catchUp();

    simulation.start(holders.pipeline(lists(restored).size()));
    List<Held> held = holders.show(lists(restored).size());

    assertThat(held).extracting(Held::list).isEqualTo(lists(restored));
    assertThat(held).extracting(Held::other).isEqualTo(lists(restored));
    assertThat(held).extracting(Held::union).containsOnly(all);
  }

  @Test
  void aSubtaskThatRestartsGetsItsOwnListAndItsOwnPartOfTheUnion() {
    List<List<String>> saved = lists("a0 a1 a2|b0|c0 c1");
    Simulation simulation = Simulation.calm();
    Holders holders = new Holders(simulation);
    holders.commands.add("p0", joined(saved));
    simulation.start(holders.pipeline(3));
    holders.show(3);

    simulation.crash("hold");
    List<Held> held = holders.show(3);

    assertThat(holders.opened).as("subtasks opened").isEqualTo(6);
    assertThat(held).extracting(Held::list).isEqualTo(saved);
    assertThat(held).extracting(Held::union).isEqualTo(saved);
  }

  @Test
  void crashesAndRescalesAtAnyMomentNeitherLoseNorRepeatAnElement() {
    List<Integer> numbers = IntStream.range(0, 60).boxed().toList();
    Simulation.forSeeds(
        25,
        simulation -> {
          ListSource<Integer> source = ListSource.following(Codec.INT);
          Results<Integer> flushed = new Results<>(Codec.INT);
          boolean swift = simulation.random().nextBoolean();
          for (int from = 0; from < numbers.size(); from += 20) {
            source.add("p" + from, numbers.subList(from, from + 20));
            simulation
                .start(buffers(source, flushed, swift, 1 + simulation.random().nextInt(4)))
                .runFor(simulation.random().nextInt(400));
          }
          simulation.catchUp();

          simulation.start(buffers(source, flushed, swift, 1));
          source.add("p0", List.of(-1));
          simulation.catchUp();

          assertThat(flushed.records()).containsExactlyInAnyOrderElementsOf(numbers);
        });
  }

  @Test
  void subtasksThatKeepOnlyTheirOwnEntrySeeThreeAtEveryStart() {
    Simulation.forSeeds(
        15,
        simulation -> {
          List<List<String>> seen = new ArrayList<>();
          Pipeline pipeline =
              sharing(
                  UNION,
                  (context, union) -> {
                    seen.add(union.get());
                    union.set(List.of("entry-" + context.subtask()));
                  });
          simulation.start(pipeline).catchUp();

          for (int restore = 0; restore < 5; restore++) {
            seen.clear();
            simulation.start(pipeline).runUntil(() -> seen.size() >= 3);
            if (simulation.random().nextBoolean()) {
              simulation.drain();
            }
            assertThat(seen).containsOnly(List.of("entry-0", "entry-1", "entry-2"));
          }
        });
  }

  @Test
  void subtasksThatKeepTheWholeUnionAreStoppedAndTheAdviceWorks() {
    List<Integer> sizes = new ArrayList<>();
    BiConsumer<Context, ListState<String>> hoard =
        (context, union) -> {
          if (union.isEmpty()) {
            union.add("entry");
          }
          if (context.subtask() == 0) {
            sizes.add(union.size());
          }
        };
    Simulation simulation = Simulation.calm();
    for (int start = 0; start < 11; start++) {
      simulation.start(sharing(UNION, hoard)).drain();
    }
    assertThat(sizes).startsWith(1, 3, 9, 27).endsWith(59_049);

    assertThatThrownBy(() -> simulation.start(sharing(UNION, hoard)))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("'entries'", "'share'", "177147 elements", "onNewGeneration");

    simulation
        .start(
            sharing(States.unionList("fresh", Codec.STRING), hoard).dropState("share", "entries"))
        .drain();
    assertThat(sizes).endsWith(59_049, 1);
  }

  /** Emits in sevens, and all that is left on a negative number. */
  private static Pipeline buffers(
      ListSource<Integer> source, Results<Integer> flushed, boolean swift, int parallelism) {
    Processor<Context, Integer, Integer> code =
        (context, out) -> {
          ListState<Integer> buffer = context.register(States.operatorList("buffer", Codec.INT));
          return number -> {
            if (number >= 0) {
              buffer.add(number);
            }
            if (number < 0 || buffer.size() >= 7) {
              buffer.get().forEach(out::emit);
              buffer.clear();
            }
          };
        };
    Pipeline pipeline = Pipeline.named("buffers").parallelism(parallelism);
    DataStream<Integer> numbers = pipeline.source("numbers", source).rebalance();
    (swift
            ? numbers.swift("buffer", Codec.INT, code)
            : numbers.transform("buffer", Codec.INT, code))
        .sink("flushed", flushed.sink());
    return pipeline;
  }

  private static Pipeline sharing(
      OperatorListSpec<String> spec, BiConsumer<Context, ListState<String>> onNewGeneration) {
    Pipeline pipeline = Pipeline.named("unions").parallelism(3);
    pipeline
        .source("nothing", ListSource.following(Codec.STRING))
        .transform(
            "share",
            Codec.STRING,
            (context, out) -> {
              ListState<String> union = context.register(spec);
              context.onNewGeneration(() -> onNewGeneration.accept(context, union));
              return out::emit;
            })
        .sink("none", new Results<>(Codec.STRING).sink());
    return pipeline;
  }

  private static List<List<String>> lists(String text) {
    return Stream.of(text.split("\\|", -1))
        .map(list -> list.isEmpty() ? List.<String>of() : List.of(list.split(" ")))
        .toList();
  }

  private static List<String> joined(List<List<String>> lists) {
    return lists.stream().flatMap(List::stream).toList();
  }

  /**
   * A job whose subtask 0 keeps the elements that begin with a, subtask 1 those with b, and so on.
   */
  private static final class Holders {
    final ListSource<String> commands = ListSource.following(Codec.STRING);
    private final Results<Held> shown = new Results<>(HELD);
    private final Simulation simulation;
    int opened;

    Holders(Simulation simulation) {
      this.simulation = simulation;
    }

    Pipeline pipeline(int parallelism) {
      Pipeline pipeline = Pipeline.named("holders").parallelism(parallelism);
      pipeline
          .source("commands", commands)
          .broadcast()
          .transform("hold", HELD, this::hold)
          .sink("shown", shown.sink());
      return pipeline;
    }

    /** What each subtask of the running job holds. */
    List<Held> show(int parallelism) {
      int before = shown.size();
      commands.add("p0", List.of(SHOW));
      simulation.runUntil(() -> shown.size() >= before + parallelism);
      return shown.records().stream()
          .skip(before)
          .sorted(Comparator.comparing(Held::subtask))
          .toList();
    }

    private Handler<String> hold(Context context, Output<Held> out) {
      ListState<String> list = context.register(LIST);
      ListState<String> other = context.register(OTHER);
      ListState<String> union = context.register(UNION);
      context.onOpen(() -> opened++);
      return command -> {
        if (command.equals(SHOW)) {
          out.emit(new Held(context.subtask(), list.get(), other.get(), union.get()));
        } else if (command.charAt(0) - 'a' == context.subtask()) {
          List.of(list, other, union).forEach(state -> state.add(command));
        }
      };
    }
  }
}
