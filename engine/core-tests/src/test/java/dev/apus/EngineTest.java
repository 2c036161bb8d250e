package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An engine's hold on its folder, and the lives of its jobs. */
class EngineTest {
  @TempDir Path folder;

  private final ListSource<String> words =
      ListSource.following(Codec.STRING).add("p0", List.of("a", "b", "a"));

  @Test
  void j4ASecondEngineIsRefusedAndAThirdRecovers() {
    try (Engine first = Engine.embedded(folder)) {
      Job job = first.start(counting());
      assertThatThrownBy(() -> Engine.embedded(folder))
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("in use");
      assertThat(Jobs.catchUp(job)).isEqualTo(Job.Outcome.DRAINED);
    }
    words.remove("p0");
    try (Engine third = Engine.embedded(folder)) {
      assertThat(third.jobs()).containsExactly("words");
      assertThat(Jobs.query(third.start(counting()), "count", Jobs.COUNT, "a")).contains(2L);
    }
  }

  @Test
  void mistakesAreRefusedByNameAndHarmNothing() {
    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(counting().pin("column", "word"));
      assertThatThrownBy(() -> engine.start(counting())).hasMessageContaining("already open");
      assertThatThrownBy(() -> job.query("cuont", Jobs.COUNT, "a"))
          .hasMessageContainingAll("no step 'cuont'", "count");
      assertThatThrownBy(() -> job.query("count", States.value("count", Codec.INT), "a"))
          .hasMessageContainingAll("value state of int", "reducing state of long");
      assertThatThrownBy(() -> job.query("count", Jobs.COUNT, 5))
          .hasMessageContaining("keys of string");
      Jobs.catchUp(job);
      job.close();
      assertThatThrownBy(() -> Jobs.query(job, "count", Jobs.COUNT, "a"))
          .hasMessageContaining("is closed");

      assertThatThrownBy(() -> engine.start(counting().pin("column", "line")))
          .hasMessageContainingAll("column 'word'", "'line'");
      Pipeline other = Pipeline.named("words");
      other.source("lines", words);
      assertThatThrownBy(() -> engine.start(other)).hasMessageContaining("another job");

      assertThat(Jobs.query(engine.start(counting()), "count", Jobs.COUNT, "a")).contains(2L);
    }
  }

  @Test
  void closingDrainsAndFreesEveryThread() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Job job;
    try (Engine engine = Engine.embedded(folder)) {
      job = engine.start(counting());
      await().until(() -> Jobs.query(job, "count", Jobs.COUNT, "b").isPresent());
    }
    assertThat(job.await()).isEqualTo(Job.Outcome.DRAINED);
    assertThat(job.status().read()).isEqualTo(3);
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("apus"))
                    .isSubsetOf(before));
  }

  private Pipeline counting() {
    Pipeline pipeline = Pipeline.named("words");
    Jobs.count(pipeline.source("words", words).keyBy(word -> word, Codec.STRING));
    return pipeline;
  }
}
