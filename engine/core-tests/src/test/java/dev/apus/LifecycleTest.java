package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.Context;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListState;
import dev.apus.state.OperatorListSpec;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a step's code is told of its subtask's life. */
class LifecycleTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final OperatorListSpec<String> KEPT = States.operatorList("kept", Codec.STRING);

  private final ListSource<String> records = ListSource.following(Codec.STRING);
  private final Queue<String> log = new ConcurrentLinkedQueue<>();

  @Test
  void eachSubtaskOpensOnItsRecoveredStateAndClosesAfterItsLastCall() {
    String name = ENGINE.newName();
    records.add("p0", List.of("x"));
    runOnEngine(logging(name, 2));
    for (String subtask : List.of("0/2", "1/2")) {
      assertThat(logOf(subtask))
          .containsExactly("open []", "generation []", "record [x]", "close [x]");
    }

    runOnEngine(logging(name, 2));
    for (String subtask : List.of("0/2", "1/2")) {
      assertThat(logOf(subtask)).containsExactly("open [x]", "close [x]");
    }

    runOnEngine(logging(name, 1));
    assertThat(log).containsExactly("0/1 open [x, x]", "0/1 generation [x, x]", "0/1 close [x, x]");
  }

  @Test
  void aSubtaskThatRestartsOpensAgainInTheSameGeneration() {
    Simulation simulation = Simulation.calm().start(logging("life", 1));
    records.add("p0", List.of("x"));
    simulation.runUntil(() -> simulation.status().committed("out") == 1);
    log.clear();

    simulation.crash("step");
    records.add("p0", List.of("y"));
    simulation.runUntil(() -> simulation.status().committed("out") == 2);

    assertThat(logOf("0/1")).containsExactly("open [x]", "record [x, y]");
  }

  @Test
  void stateCannotBeWrittenInOnOpen() {
    Pipeline pipeline =
        pipeline(
            "life",
            1,
            (context, out) -> {
              ListState<String> kept = context.register(KEPT);
              context.onOpen(() -> kept.add("early"));
              return out::emit;
            });

    assertThatThrownBy(() -> Simulation.calm().start(pipeline).catchUp())
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("'kept'", "'step'", "onNewGeneration");
  }

  private void runOnEngine(Pipeline pipeline) {
    log.clear();
    try (Job job = ENGINE.start(pipeline)) {
      Jobs.catchUp(job);
    }
  }

  private List<String> logOf(String subtask) {
    return log.stream()
        .filter(line -> line.startsWith(subtask))
        .map(line -> line.substring(subtask.length() + 1))
        .toList();
  }

  private Pipeline logging(String name, int parallelism) {
    return pipeline(
        name,
        parallelism,
        (context, out) -> {
          ListState<String> kept = context.register(KEPT);
          Consumer<String> note =
              event ->
                  log.add(
                      "%d/%d %s %s"
                          .formatted(context.subtask(), context.parallelism(), event, kept.get()));
          context.onOpen(() -> note.accept("open"));
          context.onNewGeneration(() -> note.accept("generation"));
          context.onClose(() -> note.accept("close"));
          return record -> {
            kept.add(record);
            note.accept("record");
            out.emit(record);
          };
        });
  }

  private Pipeline pipeline(String name, int parallelism, Processor<Context, String, String> code) {
    Pipeline pipeline = Pipeline.named(name).parallelism(parallelism);
    pipeline
        .source("records", records)
        .broadcast()
        .transform("step", Codec.STRING, code)
        .sink("out", new Results<>(Codec.STRING).sink());
    return pipeline;
  }
}
