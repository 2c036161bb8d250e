package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.AggregatingSpec;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.Jobs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One key's state is set and deleted in a running job. */
class EditsTest {
  private static final ValueSpec<String> LAST =
      States.value("last", Codec.STRING).expiring(TimeToLive.ofProcessingTime(Duration.ofDays(1)));
  private static final ListSpec<String> ALL = States.list("all", Codec.STRING);
  private static final MapSpec<String, Long> LENGTHS =
      States.map("lengths", Codec.STRING, Codec.LONG);
  private static final AggregatingSpec<Long, Long, String> SHOWN =
      States.aggregating(
          "shown",
          Codec.LONG,
          Aggregator.<Long, Long, String>of(() -> 0L, Long::sum, sum -> "=" + sum));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyKindOfStateIsReplacedAndTheNextRecordSeesThat(boolean isSwift) {
    try (Engine engine = Engine.embedded(folder, Settings.defaults().withDeterminismCheck(1))) {
      try (Job job = engine.start(pipeline(isSwift))) {
        send(job, "ant", 1);

        Jobs.join(job.set("keep", Jobs.COUNT, "a", 40L));
        Jobs.join(job.set("keep", ALL, "a", List.of("x", "y")));
        Jobs.join(job.set("keep", LENGTHS, "a", Map.of("x", 9L)));
        Jobs.join(job.delete("keep", SHOWN, "a"));
        Jobs.join(job.set("keep", LAST, "z", "a key that never had a record"));

        assertThat(Jobs.query(job, "keep", Jobs.COUNT, "a")).contains(40L);
        send(job, "ax", 41);
      }
      try (Job job = engine.start(pipeline(isSwift).parallelism(3))) {
        assertThat(Jobs.query(job, "keep", ALL, "a")).contains(List.of("x", "y", "ax"));
        assertThat(Jobs.query(job, "keep", LENGTHS, "a")).contains(Map.of("x", 9L, "ax", 2L));
        assertThat(Jobs.query(job, "keep", SHOWN, "a")).contains("=1");
        assertThat(Jobs.query(job, "keep", LAST, "z")).contains("a key that never had a record");

        Jobs.join(job.delete("keep", LAST, "z"));
        assertThat(Jobs.query(job, "keep", LAST, "z")).isEmpty();
      }
      assertThat(engine.journal().edits("edited"))
          .extracting(KeyEdit::state, KeyEdit::key, edit -> edit.value().orElse("deleted"))
          .containsExactly(
              tuple("count", "a", "40"),
              tuple("all", "a", "[\"x\", \"y\"]"),
              tuple("lengths", "a", "{\"x\": 9}"),
              tuple("shown", "a", "deleted"),
              tuple("last", "z", "a key that never had a record"),
              tuple("last", "z", "deleted"));
    }
  }

  @Test
  void manyAtOnceAreMadeInOrderAndTheLogKeepsTheLastHundred() {
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline(true))) {
      LongStream.rangeClosed(1, 250)
          .mapToObj(count -> job.set("keep", Jobs.COUNT, "k" + count % 3, count))
          .toList()
          .forEach(Jobs::join);

      assertThat(job.scan("keep", Jobs.COUNT, Codec.STRING))
          .containsExactlyInAnyOrder(
              new KeyValue<>("k2", 248L), new KeyValue<>("k0", 249L), new KeyValue<>("k1", 250L));
      assertThat(engine.journal().edits("edited"))
          .extracting(edit -> Long.valueOf(edit.value().orElseThrow()))
          .containsExactlyElementsOf(LongStream.rangeClosed(151, 250).boxed().toList());
    }
  }

  @Test
  void whatCouldNotBeMadeIsRefusedWhereItIsAskedFor() {
    Pipeline pipeline = pipeline(true);
    Table<String, String> table =
        pipeline
            .inbox("rows", Codec.STRING)
            .keyBy(row -> row, Codec.STRING)
            .toTable("table", row -> false);
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      assertThatThrownBy(() -> job.set("kept", Jobs.COUNT, "a", 1L))
          .hasMessageContaining("has no step 'kept'");
      assertThatThrownBy(() -> job.set("keep", Jobs.COUNT, 7, 1L))
          .hasMessageContaining("has keys of");
      assertThatThrownBy(() -> job.set("keep", SHOWN, "a", "=1"))
          .hasMessageContaining("is an aggregate");
      assertThatThrownBy(() -> job.set("keep", ALL, "a", Arrays.asList("x", null)))
          .hasMessageContaining("cannot hold");
      assertThatThrownBy(() -> job.set("keep", LAST, "a", "x".repeat(1 << 20)))
          .hasMessageContaining("the limit is 262144");
      assertThatThrownBy(() -> job.delete("table", table.rows.state(), "a"))
          .hasMessageContaining("through its input");
      Jobs.join(job.drain());
      assertThatThrownBy(() -> Jobs.join(job.delete("keep", ALL, "a")))
          .hasMessageContaining("has stopped");
      assertThat(engine.journal().edits("edited")).isEmpty();
    }
  }

  private static void send(Job job, String word, long expectedCount) {
    Jobs.join(job.inbox("words", Codec.STRING).send(word));
    await()
        .until(() -> Jobs.query(job, "keep", Jobs.COUNT, "a").equals(Optional.of(expectedCount)));
  }

  private static Pipeline pipeline(boolean isSwift) {
    Pipeline pipeline = Pipeline.named("edited").parallelism(2);
    KeyedStream<String, String> keyed =
        pipeline.inbox("words", Codec.STRING).keyBy(word -> word.substring(0, 1), Codec.STRING);
    if (isSwift) {
      keyed.swift("keep", Codec.LONG, EditsTest::keep);
    } else {
      keyed.transform("keep", Codec.LONG, EditsTest::keep);
    }
    return pipeline;
  }

  private static Handler<String> keep(KeyedContext<String> context, Output<Long> out) {
    ReducingState<Long> count = context.register(Jobs.COUNT);
    ValueState<String> last = context.register(LAST);
    ListState<String> all = context.register(ALL);
    MapState<String, Long> lengths = context.register(LENGTHS);
    AggregatingState<Long, String> shown = context.register(SHOWN);
    return word -> {
      last.set(word);
      all.add(word);
      lengths.put(word, (long) word.length());
      shown.add(1L);
      out.emit(count.add(1L));
    };
  }
}
