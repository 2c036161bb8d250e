package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.MarkedSink;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Steps and states keep what they hold under new names. */
class RenamesTest {
  private static final ReducingSpec<Long> TALLY = States.reducing("tally", Codec.LONG, Long::sum);

  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private final String name = ENGINE.newName();
  private final ListSource<String> words =
      ListSource.following(Codec.STRING).add("p0", List.of("a", "b", "a"));
  private final Results<Long> results = new Results<>(Codec.LONG);

  @Test
  void aSourceAStepAStateAndASinkGoOnWhereTheyWere() {
    catchUp(counting("words", "count", Jobs.COUNT, "out"));
    Supplier<Pipeline> renamed =
        () ->
            counting("lines", "sum", TALLY, "results")
                .renameStep("words", "lines")
                .renameStep("count", "sum")
                .renameState("sum", "count", "tally")
                .renameStep("out", "results");

    for (Pipeline pipeline :
        List.of(renamed.get(), renamed.get(), counting("lines", "sum", TALLY, "results"))) {
      words.add("p0", List.of("a"));
      JobStatus status = catchUp(pipeline);
      assertThat(status.committed("results")).isEqualTo(results.size());
    }

    assertThat(results.records()).containsExactlyInAnyOrder(1L, 1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void theOldNameIsFreeForAnotherStep() {
    catchUp(counting("words", "count", Jobs.COUNT, "out"));
    Pipeline pipeline = Pipeline.named(name).renameStep("count", "first");
    KeyedStream<String, String> keyed =
        pipeline.source("words", words).keyBy(word -> word, Codec.STRING);
    keyed.swift("first", Codec.LONG, counter(Jobs.COUNT));
    Jobs.count(keyed);
    words.add("p0", List.of("a"));

    for (int start = 0; start < 2; start++) {
      try (Job job = ENGINE.start(pipeline)) {
        Jobs.catchUp(job);
        assertThat(Jobs.query(job, "first", Jobs.COUNT, "a")).contains(3L);
        assertThat(Jobs.query(job, "count", Jobs.COUNT, "a")).contains(1L);
      }
    }
  }

  @Test
  void anInboxKeepsItsProducersAndASubscriptionItsResults() {
    try (Job job = ENGINE.start(logs("in", "out"))) {
      Jobs.join(job.inbox("in", Codec.STRING).send("one", "p", 1));
      Jobs.catchUp(job);
    }
    try (Job job =
        ENGINE.start(
            logs("orders", "receipts").renameStep("in", "orders").renameStep("out", "receipts"))) {
      Jobs.join(job.inbox("orders", Codec.STRING).send("one", "p", 1));
    }
    try (Job job = ENGINE.start(logs("orders", "receipts"))) {
      Jobs.join(job.inbox("orders", Codec.STRING).send("two", "p", 2));
      assertThat(
              Collector.on(job.subscription("receipts", Codec.STRING), 9, any -> true)
                  .awaitValues(2))
          .containsExactly("one", "two");
    }
    Pipeline reusing = logs("orders", "receipts");
    reusing.inbox("in", Codec.LONG);
    assertThatThrownBy(() -> ENGINE.start(reusing))
        .hasMessageContaining("stores 'orders' under its former name 'in'");
  }

  @Test
  void aTableTakesItsHelpersAndItsFollowersAlong() {
    words.add("p0", List.of("ab", "abc", "b"));
    Pipeline before = Pipeline.named(name);
    ranked(before, "rows", "longest");
    catchUp(before);
    words.add("p0", List.of("abcd"));

    Pipeline after =
        Pipeline.named(name).renameStep("rows", "distinct").renameStep("longest", "per-letter");
    Table<String, Long> counts = ranked(after, "distinct", "per-letter");
    try (Job job = ENGINE.start(after)) {
      Jobs.catchUp(job);
      assertThat(counts.in(job).scan())
          .containsExactlyInAnyOrder(new KeyValue<>("a", 4L), new KeyValue<>("b", 1L));
    }
  }

  @Test
  void aJobThatIsNotDrainedAndANameThatThePipelineLacksAreRefused() {
    Simulation simulation = Simulation.calm().start(counting("words", "count", Jobs.COUNT, "out"));
    simulation.runUntil(() -> results.size() == 3);

    assertThatThrownBy(
            () ->
                simulation.start(
                    counting("words", "sum", Jobs.COUNT, "out").renameStep("count", "sum")))
        .hasMessageContaining("is not drained");
    assertThatThrownBy(
            () -> counting("words", "sum", TALLY, "out").renameStep("sum", "count").describe())
        .hasMessageContaining("has no step 'count'");
    assertThatThrownBy(
            () ->
                counting("words", "sum", TALLY, "out")
                    .renameState("sum", "tally", "count")
                    .describe())
        .hasMessageContaining("has no state 'count'");
    assertThatThrownBy(() -> Pipeline.named(name).renameStep("a", "c").renameStep("b", "c"))
        .hasMessageContaining("one new name of its own");
  }

  private Table<String, Long> ranked(Pipeline pipeline, String rows, String counts) {
    return pipeline
        .source("words", words)
        .keyBy(word -> word, Codec.STRING)
        .toTable(rows, word -> false)
        .groupBy(word -> word.substring(0, 1), Codec.STRING)
        .count(counts);
  }

  private Pipeline logs(String inbox, String subscription) {
    Pipeline pipeline = Pipeline.named(name);
    pipeline.inbox(inbox, Codec.STRING).subscription(subscription);
    return pipeline;
  }

  private Pipeline counting(String source, String step, ReducingSpec<Long> state, String sink) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    pipeline
        .source(source, words)
        .keyBy(word -> word, Codec.STRING)
        .swift(step, Codec.LONG, counter(state))
        .sink(sink, new MarkedSink<>(results.sink(), results.marks));
    return pipeline;
  }

  private static Processor<KeyedContext<String>, String, Long> counter(ReducingSpec<Long> state) {
    return (context, out) -> {
      ReducingState<Long> count = context.register(state);
      return word -> out.emit(count.add(1L));
    };
  }

  private static JobStatus catchUp(Pipeline pipeline) {
    try (Job job = ENGINE.start(pipeline)) {
      Jobs.catchUp(job);
      return job.status();
    }
  }

  @Test
  void namesCannotBeSwappedOrChained() {
    assertThatThrownBy(() -> Pipeline.named("job").renameStep("a", "b").renameStep("b", "a"))
        .hasMessageContaining("swaps or chains");
    assertThatThrownBy(
            () -> Pipeline.named("job").renameState("s", "b", "c").renameState("s", "a", "b"))
        .hasMessageContaining("swaps or chains");
  }
}
