package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.Context;
import dev.apus.function.Dependency;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.TimeDomain;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The unit of failure is one call: its output, timers and state take effect only if it returns. */
class BadRecordsTest {
  private static final ReducingSpec<Long> SUM = States.reducing("sum", Codec.LONG, Long::sum);
  private static final ListSpec<String> SEEN = States.list("seen", Codec.STRING);
  private static final MapSpec<String, Long> LAST = States.map("last", Codec.STRING, Codec.LONG);

  private final Results<Long> sums = new Results<>(Codec.LONG);
  private final Results<BadRecord> letters = new Results<>(BadRecord.CODEC);
  private final Pipeline pipeline = Pipeline.named("sums");
  private final KeyedStream<String, String> lines =
      pipeline
          .source("lines", ListSource.of(Codec.STRING, List.of("4", "oops", "6")))
          .keyBy(line -> "all", Codec.STRING);

  @Test
  void aThrowIsRetriedAndThenFailsTheJobWithStepKeyAndPosition() {
    AtomicInteger tries = new AtomicInteger();
    lines
        .transform(
            "sum",
            Codec.LONG,
            summing((context, line) -> tries.addAndGet(line.equals("oops") ? 1 : 0)))
        .retries(4);
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll(
            "Step 'sum'",
            "p0:2",
            "oops",
            "key all",
            "NumberFormatException",
            "5 times",
            "deadLetters")
        .hasCauseInstanceOf(NumberFormatException.class);
    assertThat(tries).hasValue(5);
  }

  @Test
  void aCallThatSucceedsWhenRetriedCountsOnce() {
    Set<String> failedOnce = new HashSet<>();
    lines
        .transform(
            "sum",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> sum = context.register(SUM);
              return line -> {
                out.emit(sum.add(1L));
                if (failedOnce.add(line)) {
                  throw new IOException("not now");
                }
              };
            })
        .sink("sums", sums.sink());
    Simulation.calm().start(pipeline).await();
    assertThat(sums.records()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aDeadLetterLeavesNoOtherTraceAndComesOnce() {
    Simulation.forSeeds(
        30,
        simulation -> {
          BadRecordsTest run = new BadRecordsTest();
          run.connect(run.lines.transform("sum", Codec.LONG, summing((context, line) -> {})));
          simulation.start(run.pipeline).await();
          run.assertOnlyADeadLetterIsLeft(
              simulation, "java.lang.NumberFormatException: For input string: \"oops\"");
        });
  }

  @Test
  void inSwiftCodeOnlyARejectMakesADeadLetter() {
    connect(
        lines
            .swift("sum", Codec.LONG, summing((context, line) -> {}))
            .dependingOn(Dependency.INPUTS));
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("p0:2", "context.reject");
  }

  @Test
  void aRejectUndoesItsCall() {
    Simulation.forSeeds(
        30,
        simulation -> {
          BadRecordsTest run = new BadRecordsTest();
          run.connect(
              run.lines
                  .swift(
                      "sum",
                      Codec.LONG,
                      writingFirst(
                          (context, line) -> {
                            if (line.equals("oops")) {
                              context.reject("not a number");
                              return 1000L;
                            }
                            return Long.parseLong(line);
                          }))
                  .dependingOn(Dependency.INPUTS));
          simulation.start(run.pipeline).await();
          run.assertOnlyADeadLetterIsLeft(simulation, "not a number");
        });
  }

  @Test
  void aValueThatCannotBeStoredFailsItsOwnCall() {
    record Note(String text) {}
    lines
        .transform(
            "notes",
            Codec.ofRecord(Note.class),
            (context, out) -> line -> out.emit(new Note(line.equals("oops") ? null : line)))
        .deadLetters()
        .sink("letters", letters.sink());
    Simulation.calm().start(pipeline).await();
    assertThat(letters.records()).extracting(BadRecord::text).containsExactly("oops");
  }

  @Test
  void aFinalFailureOfTheUsersSaysWhereItHappened() {
    connect(
        lines.transform(
            "sum",
            Codec.LONG,
            summing(
                (context, line) -> {
                  throw new ApusException("No licence.");
                })));
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("No licence.", "'sum'", "p0:1");
  }

  @Test
  void anErrorIsNeverADeadLetter() {
    connect(
        lines.transform(
            "sum",
            Codec.LONG,
            summing(
                (context, line) -> {
                  throw new StackOverflowError();
                })));
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("Step 'sum'", "StackOverflowError");
    assertThat(letters.records()).isEmpty();
  }

  @Test
  void aSinkThatNeverRecoversIsGivenUp() {
    lines.sink(
        "broken",
        Sinks.delivering(
            Codec.STRING,
            delivery -> {
              throw new IOException("no route");
            }));
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("Sink 'broken' could not publish", "no route");
  }

  private void connect(StepStream<Long> step) {
    step.sink("sums", sums.sink());
    step.deadLetters().sink("letters", letters.sink());
  }

  private void assertOnlyADeadLetterIsLeft(Simulation simulation, String reason) {
    assertThat(sums.records()).containsExactly(-1L, 4L, -1L, 10L);
    assertThat(letters.records()).containsExactly(new BadRecord("sum", "p0", 2, reason, "oops"));
    assertThat(simulation.scan("sum", SEEN, Codec.STRING))
        .containsOnly(Map.entry("all", List.of("4", "6")));
    assertThat(simulation.scan("sum", LAST, Codec.STRING).get("all")).containsOnlyKeys("4", "6");
    assertThat(simulation.status().rejected()).isEqualTo(1);
  }

  private static Processor<KeyedContext<String>, String, Long> summing(
      BiConsumer<Context, String> before) {
    return writingFirst(
        (context, line) -> {
          before.accept(context, line);
          return Long.parseLong(line);
        });
  }

  /** Emits, writes state and sets a timer before it looks at the line. */
  private static Processor<KeyedContext<String>, String, Long> writingFirst(
      BiFunction<Context, String, Long> parse) {
    return (context, out) -> {
      ReducingState<Long> sum = context.register(SUM);
      ListState<String> seen = context.register(SEEN);
      MapState<String, Long> last = context.register(LAST);
      context.onTimer(timer -> seen.add("timer"));
      return line -> {
        out.emit(-1L);
        seen.add(line);
        last.put(line, 1L);
        if (line.equals("oops")) {
          context.timers().set(TimeDomain.PROCESSING_TIME, 0);
        }
        out.emit(sum.add(parse.apply(context, line)));
      };
    };
  }
}
