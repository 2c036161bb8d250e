package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.KeyedSpec;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A changed pipeline takes over the stored state, or is refused by name and touches none of it. */
class ChangedPipelineTest {
  record Count(long seen) {}

  record CountAsText(String seen) {}

  record CountWithUnit(long seen, String unit) {}

  private static final Codec<Count> COUNT = Codec.ofRecord(Count.class);
  private static final ValueSpec<Count> TALLY = States.value("tally", COUNT);

  private final ListSource<String> words = ListSource.following(Codec.STRING);
  private final Results<String> results = new Results<>(Codec.STRING);
  private final Simulation simulation = Simulation.calm();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherTypeOrKindIsRefused(boolean drained) {
    store(drained);
    assertRefused(
        registering(States.value("tally", Codec.STRING)),
        "State 'tally'",
        "step 'count'",
        "seen",
        "migrating");
    assertRefused(
        registering(States.list("tally", COUNT)), "State 'tally'", "value state", "list state");

    assertTheOldPipelineContinues();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anIncompatibleFieldIsRefused(boolean drained) {
    store(drained);
    assertRefused(
        registering(States.value("tally", Codec.ofRecord(CountAsText.class))),
        "State 'tally'",
        ".seen");
    assertRefused(
        registering(States.value("tally", Codec.ofRecord(CountWithUnit.class))),
        "State 'tally'",
        ".unit",
        "withDefault");
    assertTheOldPipelineContinues();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void otherKeysAreRefused(boolean drained) {
    store(drained);
    assertRefused(byLength(TALLY), "step 'count'", "under keys of");
    assertTheOldPipelineContinues();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stateThatIsNoLongerRegisteredIsRefused(boolean drained) {
    store(drained);
    assertRefused(registering(States.value("renamed", COUNT)), "dropState(\"count\", \"tally\")");
    assertRefused(pipeline(stream -> stream), "step 'count'", "dropStep");
    assertTheOldPipelineContinues();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void moreSubtasksThanKeyGroupsAreRefused(boolean drained) {
    store(drained);
    assertRefused(original().parallelism(17), "step 'words'", "17", "16 key groups");
    assertRefused(original().keyGroups(32).parallelism(17), "16 key groups");
    assertTheOldPipelineContinues();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void droppedStateIsGoneForGood(boolean drained) {
    store(drained);
    simulation.start(registering().dropState("count", "tally")).drain();
    simulation.start(registering()).drain();

    assertCountsFromNothing();
  }

  @Test
  void droppingOneStateKeepsTheOthers() {
    ValueSpec<String> last = States.value("last", Codec.STRING);
    words.add("p0", List.of("a", "a", "b"));
    simulation
        .start(
            pipeline(
                stream ->
                    stream
                        .keyBy(word -> word, Codec.STRING)
                        .transform(
                            "count",
                            Codec.STRING,
                            (context, out) -> {
                              ValueState<String> state = context.register(last);
                              Handler<String> count = count(context, out);
                              return word -> {
                                state.set(word);
                                count.handle(word);
                              };
                            })))
        .catchUp();

    simulation.start(original().dropState("count", "last")).drain();

    assertTheOldPipelineContinues();
  }

  @Test
  void theKeysCanChangeOnceTheirStateIsDropped() {
    store(true);
    ValueSpec<Count> fresh = States.value("fresh", COUNT);

    simulation.start(byLength(fresh).dropState("count", "tally")).drain();

    assertThat(simulation.scan("count", fresh, Codec.INT)).isEmpty();
    simulation.start(original().dropState("count", "fresh")).drain();
    assertCountsFromNothing();
  }

  @Test
  void aDroppedStepLeavesNoLedger() {
    store(true);
    assertThat(simulation.ledgers().keySet()).anyMatch(id -> id.contains("count"));

    words.add("p0", List.of("c"));
    simulation.start(pipeline(stream -> stream).dropStep("count")).catchUp();

    assertThat(results.records()).containsExactlyInAnyOrder("a1", "a2", "b1", "c");
    assertThat(simulation.ledgers().keySet()).noneMatch(id -> id.contains("count"));
    assertCountsFromNothing();
  }

  @Test
  void stepsAreAddedToAndRemovedFromADrainedJob() {
    Simulation.forSeeds(
        20,
        faulty -> {
          ChangedPipelineTest job = new ChangedPipelineTest();
          for (Pipeline pipeline :
              List.of(
                  job.original(),
                  job.extended().parallelism(3),
                  job.original().dropStep("recount"))) {
            job.words.add("p0", List.of("a", "B"));
            faulty.start(pipeline).catchUp();
          }

          assertThat(job.results.records())
              .containsExactlyInAnyOrder("a1", "B1", "a21", "b11", "a3", "B2");
        });
  }

  @Test
  void aStepCannotBeAddedUntilTheJobIsDrained() {
    store(false);
    assertRefused(extended(), "is not drained", "step 'count'", "drain it");
    assertTheOldPipelineContinues();
  }

  @Test
  void aStepCannotBeRemovedUntilTheJobIsDrained() {
    store(false);
    assertRefused(pipeline(stream -> stream).dropStep("count"), "is not drained", "step 'count'");
    assertTheOldPipelineContinues();
  }

  private void store(boolean drained) {
    words.add("p0", List.of("a", "a", "b"));
    simulation.start(original()).runUntil(() -> results.size() == 3);
    if (drained) {
      simulation.drain();
    } else {
      // Lets the last writes land, so that any later one is the refused pipeline's.
      simulation.runFor(5000);
    }
  }

  private void assertRefused(Pipeline pipeline, String... parts) {
    Map<String, List<LedgerRecord>> before = simulation.ledgers();
    assertThatThrownBy(() -> simulation.start(pipeline))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll(parts);
    assertThat(simulation.ledgers()).isEqualTo(before);
  }

  private void assertTheOldPipelineContinues() {
    words.add("p0", List.of("a", "b"));
    simulation.start(original()).catchUp();
    assertThat(results.records()).containsExactlyInAnyOrder("a1", "a2", "b1", "a3", "b2");
  }

  private void assertCountsFromNothing() {
    words.add("p0", List.of("a"));
    simulation.start(original()).catchUp();
    assertThat(simulation.scan("count", TALLY, Codec.STRING)).isEqualTo(Map.of("a", new Count(1)));
  }

  private Pipeline original() {
    return pipeline(stream -> counted("count", stream));
  }

  /** Has a stateless step before the count, and one with state after it. */
  private Pipeline extended() {
    return pipeline(
        stream ->
            counted(
                "recount",
                counted(
                    "count",
                    stream.map("lower", Codec.STRING, word -> word.toLowerCase(Locale.ROOT)))));
  }

  private Pipeline registering(KeyedSpec<?, ?>... specs) {
    return pipeline(stream -> passing(stream.keyBy(word -> word, Codec.STRING), specs));
  }

  private Pipeline byLength(KeyedSpec<?, ?> spec) {
    return pipeline(stream -> passing(stream.keyBy(String::length, Codec.INT), spec));
  }

  private Pipeline pipeline(UnaryOperator<DataStream<String>> steps) {
    Pipeline pipeline = Pipeline.named("job").parallelism(2);
    steps.apply(pipeline.source("words", words)).sink("results", results.sink());
    return pipeline;
  }

  private static <K> DataStream<String> passing(
      KeyedStream<K, String> stream, KeyedSpec<?, ?>... specs) {
    return stream.transform(
        "count",
        Codec.STRING,
        (context, out) -> {
          for (KeyedSpec<?, ?> spec : specs) {
            context.register(spec);
          }
          return out::emit;
        });
  }

  private static DataStream<String> counted(String step, DataStream<String> stream) {
    return stream
        .keyBy(word -> word, Codec.STRING)
        .transform(step, Codec.STRING, ChangedPipelineTest::count);
  }

  private static Handler<String> count(KeyedContext<String> context, Output<String> out) {
    ValueState<Count> tally = context.register(TALLY);
    return word -> {
      long seen = tally.orElse(new Count(0)).seen + 1;
      tally.set(new Count(seen));
      out.emit(word + seen);
    };
  }
}
