package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FaultCheckTest {
  private static final List<String> WORDS =
      IntStream.range(0, 40).mapToObj(i -> "k" + i % 4 + "-").toList();

  @Test
  void aSoundPipelinePassesAndItsFaultlessRunCanBeRead() {
    try (PipelineDriver run =
        FaultCheck.of(Pipelines::counting).input("in", WORDS, WORDS).run(30)) {
      assertThat(run.output("out", String.class).records()).hasSize(80).doesNotHaveDuplicates();
      assertThat(run.query("count", Pipelines.COUNT, "k0-")).contains(20L);
    }
  }

  @Test
  void stateThatACrashLosesIsFound() {
    FaultCheck check = FaultCheck.of(() -> numbering(AtomicInteger::new)).input("in", WORDS);

    assertThatThrownBy(() -> check.run(30))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("-Dapus.seed=", "Sink 'out' differs", " missing: ", " extra: ");
  }

  @Test
  void stateThatACrashDoesNotRollBackIsFound() {
    FaultCheck check =
        FaultCheck.of(
                () -> {
                  AtomicInteger field = new AtomicInteger();
                  return numbering(() -> field);
                })
            .input("in", WORDS);

    assertThatThrownBy(() -> check.run(30)).hasMessageContaining("Sink 'out' differs");
  }

  @Test
  void whatDependsOnTimingCanBeLeftOutOfTheComparison() {
    Supplier<Pipeline> stamping =
        () ->
            Pipelines.keyed(
                words ->
                    words.transform(
                        "stamp",
                        Codec.STRING,
                        (context, out) -> word -> out.emit(word + context.now())));
    FaultCheck check = FaultCheck.of(stamping).input("in", WORDS);
    assertThatThrownBy(() -> check.run(5))
        .hasMessageContainingAll("-Dapus.seed=0", "40 missing", "...");

    try (PipelineDriver run =
        check.comparing("out", String.class, text -> text.split("-")[0]).run(5)) {
      assertThat(run.output("out", String.class).records()).hasSize(40);
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> FaultCheck.of(Pipelines::counting).input("x", WORDS).run(1))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("no source 'x'");
    assertThatThrownBy(
            () ->
                FaultCheck.of(Pipelines::counting)
                    .comparing("x", String.class, String::length)
                    .run(1))
        .hasMessageContaining("no sink 'x'");
    assertThatThrownBy(() -> FaultCheck.of(Pipelines::counting).run(0))
        .hasMessageContaining("0 seeds");
  }

  private static Pipeline numbering(Supplier<AtomicInteger> counters) {
    return Pipelines.keyed(
        words ->
            words.transform(
                "number",
                Codec.INT,
                (context, out) -> {
                  AtomicInteger counter = counters.get();
                  return word -> out.emit(counter.incrementAndGet());
                }));
  }
}
