package dev.apus;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However a record fails a job, correcting the code gets it going again, with nothing lost. */
class CorrectedCodeTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine(Settings.defaults());

  private static final List<Long> NUMBERS = LongStream.range(0, 40).boxed().toList();

  private record Note(long number, String text) {}

  private static final Codec<Note> NOTES = Codec.ofRecord(Note.class);

  enum Fault {
    NONE,
    TIME_THROWS,
    MAP_THROWS,
    KEY_THROWS,
    KEY_IS_NULL_AFTER_SOURCE,
    KEY_IS_TOO_LONG,
    SWIFT_THROWS,
    SWIFT_STORES_NULL,
    KEY_IS_NULL_AFTER_SWIFT,
    TRANSFORM_THROWS,
    TRANSFORM_THROWS_ERROR,
    TRANSFORM_GIVES_UP,
    TRANSFORM_EMITS_NULL,
    TRANSFORM_STORES_NULL,
    KEY_IS_NULL_AFTER_TRANSFORM,
    CALL_FAILS,
    SINK_IS_GIVEN_NULL
  }

  private final String name = ENGINE.newName();
  private final Results<Note> results = new Results<>(NOTES);

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void theJobGoesOn(Fault fault) {
    try (Job job = ENGINE.start(pipeline(fault))) {
      assertThatThrownBy(job::await).isInstanceOf(ApusException.class);
    }
    try (Job job = ENGINE.start(pipeline(Fault.NONE))) {
      job.await();
    }
    assertThat(results.records())
        .extracting(Note::number)
        .containsExactlyInAnyOrderElementsOf(NUMBERS);
  }

  @Test
  void deadLettersThatNothingTakesAreNotDropped() {
    Pipeline pipeline = Pipeline.named("unread");
    pipeline
        .source("lines", ListSource.of(Codec.STRING, List.of("oops")))
        .<Long>transform(
            "parse", Codec.LONG, (context, out) -> line -> out.emit(Long.valueOf(line)))
        .deadLetters();
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("oops", "Correct the code");
  }

  private Pipeline pipeline(Fault fault) {
    Code code = new Code(fault);
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    pipeline
        .source("numbers", ListSource.of(Codec.LONG, NUMBERS))
        .watermarks(
            Watermarks.of(
                n -> Instant.ofEpochMilli(code.pass(Fault.TIME_THROWS, n)), Duration.ZERO))
        .map("map", Codec.LONG, n -> code.pass(Fault.MAP_THROWS, n))
        .keyBy(n -> code.key(Fault.KEY_IS_NULL_AFTER_SOURCE, n), Codec.STRING)
        .<Long>swift(
            "swift",
            Codec.LONG,
            (context, out) -> {
              ValueState<Note> kept = context.register(States.value("kept", NOTES));
              return n -> {
                kept.set(code.note(Fault.SWIFT_STORES_NULL, n));
                out.emit(code.pass(Fault.SWIFT_THROWS, n));
              };
            })
        .keyBy(n -> code.key(Fault.KEY_IS_NULL_AFTER_SWIFT, n), Codec.STRING)
        .<Note>transform(
            "transform",
            NOTES,
            (context, out) -> {
              ValueState<Note> kept = context.register(States.value("kept", NOTES));
              return n -> {
                if (code.strikes(Fault.TRANSFORM_THROWS_ERROR, n)) {
                  throw new StackOverflowError();
                }
                if (code.strikes(Fault.TRANSFORM_GIVES_UP, n)) {
                  throw new ApusException("No licence.");
                }
                kept.set(code.note(Fault.TRANSFORM_STORES_NULL, n));
                out.emit(
                    code.note(Fault.TRANSFORM_EMITS_NULL, code.pass(Fault.TRANSFORM_THROWS, n)));
              };
            })
        .keyBy(note -> code.key(Fault.KEY_IS_NULL_AFTER_TRANSFORM, note.number), Codec.STRING)
        .callAsync(
            "call",
            Codec.LONG,
            note -> completedFuture(code.pass(Fault.CALL_FAILS, note.number)),
            CallOptions.defaults().withRetries(0, Duration.ZERO))
        .map("note", NOTES, n -> code.note(Fault.SINK_IS_GIVEN_NULL, n))
        .sink("results", results.sink());
    return pipeline;
  }

  /** Code that has one fault, which shows on one record. */
  private record Code(Fault fault) {
    boolean strikes(Fault here, long number) {
      return here == fault && number == 25;
    }

    long pass(Fault here, long number) {
      if (strikes(here, number)) {
        throw new IllegalStateException("a bug");
      }
      return number;
    }

    String key(Fault here, long number) {
      if (strikes(Fault.KEY_IS_TOO_LONG, number)) {
        return "k".repeat(5 << 20);
      }
      return strikes(here, number) ? null : "k" + pass(Fault.KEY_THROWS, number);
    }

    Note note(Fault here, long number) {
      return new Note(number, strikes(here, number) ? null : "text");
    }
  }
}
