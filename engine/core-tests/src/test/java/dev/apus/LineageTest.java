package dev.apus;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.Inlet;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every Swift output has a parent, and an id that no crash changes. */
class LineageTest {
  private static final Inlet<String> IN = Inlet.named("in");
  private static final Outlet<String> OUT = Outlet.of("out", Codec.STRING);

  @Test
  void anIdIsItsParentsIdItsStreamAndAnOrdinal() {
    Simulation.forSeeds(
        30,
        simulation -> {
          Pipeline pipeline = Pipeline.named("ids");
          Results<String> ids =
              idsOf(
                  lines(pipeline, "a b", "c")
                      .rebalance()
                      .flatMap("split", Codec.STRING, LineageTest::split));
          simulation.start(pipeline).await();
          assertThat(ids.records())
              .containsExactlyInAnyOrder(
                  "a=lines/p0/1/split:out:0",
                  "b=lines/p0/1/split:out:1",
                  "c=lines/p0/2/split:out:0");
        });
  }

  @Test
  void aTransformsOutputsAreNamedByTheirPlaceInItsLedger() {
    Simulation.forSeeds(
        30,
        simulation -> {
          Pipeline pipeline = Pipeline.named("ids");
          Results<String> ids =
              idsOf(
                  lines(pipeline, "a a", "a")
                      .transform(
                          "split", Codec.STRING, (context, out) -> line -> split(line, out)));
          simulation.start(pipeline).await();
          assertThat(ids.records())
              .hasSize(3)
              .doesNotHaveDuplicates()
              .allMatch(id -> id.startsWith("a=split/1."));
        });
  }

  @Test
  void withHashIdsTheOrderOfEmittingLeavesNoTrace() {
    Simulation.forSeeds(
        60,
        simulation -> {
          Pipeline pipeline = Pipeline.named("ids");
          Results<String> ids = idsOf(shuffling(pipeline, simulation.random()).withHashIds());
          simulation.start(pipeline).await();
          assertThat(ids.records().stream().map(id -> id.substring(0, 1)))
              .as("equal siblings are one message")
              .containsExactlyInAnyOrder("a", "b", "c", "d");
        });
  }

  @Test
  void withOrdinalIdsTheCheckReportsAnotherOrder() {
    Pipeline pipeline = Pipeline.named("ids");
    shuffling(pipeline, new Random(1));
    assertThatThrownBy(() -> Simulation.calm().withDeterminismCheck(1).start(pipeline).await())
        .hasMessageContainingAll(
            "'shuffle'", "not deterministic", "p0:1", "a b c d a", "first gave output");
  }

  @Test
  void oneSuffixForTwoPayloadsIsAnError() {
    Pipeline pipeline = Pipeline.named("ids");
    lines(pipeline, "ax ay")
        .flatMap("split", Codec.STRING, LineageTest::split)
        .withIds(word -> word.substring(0, 1));
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("'split'", "suffix 'a'", "ax and ay");
  }

  @Test
  void aBatchFunctionNamesEachOutputsParent() {
    Pipeline pipeline = Pipeline.named("ids");
    Results<String> ids =
        idsOf(
            batching(
                SwiftMap.unkeyed(pipeline, "batch"),
                pipeline,
                (batch, out) -> batch.forEach(message -> out.emitFrom(message, message.value()))));
    Simulation.calm().start(pipeline).await();
    assertThat(ids.records())
        .containsExactly(
            "a=lines/p0/1/batch:out:0", "b=lines/p0/2/batch:out:0", "c=lines/p0/3/batch:out:0");
  }

  @Test
  void severalParentsMustBeAllowed() {
    Pipeline pipeline = Pipeline.named("ids");
    batching(SwiftMap.unkeyed(pipeline, "batch"), pipeline, LineageTest::merge);
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("'batch'", "allowBatchingWithRelaxedGuarantees");
  }

  @Test
  void mergedOutputsAreStillExactlyOnce() {
    Simulation.forSeeds(
        60,
        simulation -> {
          Pipeline pipeline = Pipeline.named("ids").parallelism(1);
          Results<String> ids =
              idsOf(
                  batching(
                      SwiftMap.unkeyed(pipeline, "batch").allowBatchingWithRelaxedGuarantees(),
                      pipeline,
                      LineageTest::merge));
          simulation.start(pipeline).await();
          assertThat(
                  ids.records().stream()
                      .map(id -> id.substring(0, id.indexOf('=')))
                      .collect(joining()))
              .isEqualTo("abc");
        });
  }

  @Test
  void aRecordThatComesByTwoInputsHasChildrenWithDifferentIds() {
    Pipeline pipeline = Pipeline.named("ids");
    DataStream<String> lines = lines(pipeline, "a");
    Results<String> ids =
        idsOf(
            lines
                .connect(lines)
                .swift(
                    "both",
                    Codec.STRING,
                    (context, out) -> CoProcessor.handlers(out::emit, out::emit)));
    Simulation.calm().start(pipeline).await();
    assertThat(ids.records())
        .containsExactlyInAnyOrder(
            "a=lines/p0/1/both<first:out:0", "a=lines/p0/1/both<second:out:0");
  }

  @Test
  void whatEachSubtaskMakesOfABroadcastHasItsOwnId() {
    Pipeline pipeline = Pipeline.named("ids").parallelism(2);
    Results<String> ids = idsOf(lines(pipeline, "a").broadcast().convert("echo", Codec.STRING));
    Simulation.calm().start(pipeline).await();
    assertThat(ids.records())
        .containsExactlyInAnyOrder("a=lines/p0/1/echo@0:out:0", "a=lines/p0/1/echo@1:out:0");
  }

  @Test
  void aUnionOfOneStreamWithItselfCannotHaveIds() {
    Pipeline pipeline = Pipeline.named("ids");
    DataStream<String> lines = lines(pipeline, "a");
    idsOf(lines.union(lines));
    assertThatThrownBy(pipeline::build)
        .hasMessageContainingAll("'identify'", "one stream twice", "through a map");
  }

  @Test
  void aSourcesFunctionMayChooseItsSuffixesWhichCannotForgeAnId() {
    Pipeline pipeline = Pipeline.named("ids");
    Results<String> ids =
        idsOf(
            SwiftOrderedSource.<String, String>of(
                    pipeline,
                    "words",
                    ListSource.of(Codec.STRING, List.of("x/y a a")),
                    Codec.STRING,
                    (context, out) -> line -> split(line, out))
                .withIds(word -> word));
    Simulation.calm().start(pipeline).await();
    assertThat(ids.records())
        .containsExactly("a=words/p0/1/words:out:a", "x/y=words/p0/1/words:out:x%2Fy");
  }

  @Test
  void anOutputHasTheOptionsOfAllItsDeclarations() {
    Pipeline pipeline = Pipeline.named("ids");
    Results<String> ids =
        idsOf(
            SwiftMap.unkeyed(pipeline, "split")
                .input(IN, lines(pipeline, "a a"))
                .run(
                    wiring -> {
                      Output<String> out = wiring.output(OUT.withIds(word -> word));
                      wiring.on(IN, line -> split(line, out));
                    })
                .output(OUT));
    Simulation.calm().start(pipeline).await();
    assertThat(ids.records()).containsExactly("a=lines/p0/1/split:out:a");
  }

  @Test
  void equalSiblingsAreOneMessageWithTheEarliestOfTheirTimes() {
    Pipeline pipeline = Pipeline.named("ids");
    Results<Long> times = new Results<>(Codec.LONG);
    pipeline
        .source("numbers", ListSource.of(Codec.INT, List.of(1)))
        .watermarks(Watermarks.ofMillis(number -> number, Duration.ZERO))
        .<Integer>flatMap(
            "thrice",
            Codec.INT,
            (number, out) -> LongStream.of(9, 5, 7).forEach(time -> out.emitAt(time, number)))
        .withHashIds()
        .<Long>swift("time", Codec.LONG, (context, out) -> number -> out.emit(context.eventTime()))
        .sink("times", times.sink());
    Simulation.calm().start(pipeline).await();
    assertThat(times.records()).containsExactly(5L);
  }

  private static void merge(List<Message<String>> batch, Output<String> out) {
    out.emitFrom(batch, batch.stream().map(Message::value).collect(joining()));
  }

  private static DataStream<String> batching(
      SwiftMap<Void> step,
      Pipeline pipeline,
      BiConsumer<List<Message<String>>, Output<String>> function) {
    return step.input(IN, lines(pipeline, "a", "b", "c"))
        .run(
            wiring -> {
              Output<String> out = wiring.output(OUT);
              wiring.onBatch(IN, batch -> function.accept(batch, out));
            })
        .output(OUT);
  }

  private static StepStream<String> shuffling(Pipeline pipeline, Random random) {
    return lines(pipeline, "a b c d a")
        .flatMap(
            "shuffle",
            Codec.STRING,
            (line, out) -> {
              List<String> words = Arrays.asList(line.split(" "));
              Collections.shuffle(words, random);
              words.forEach(out::emit);
            });
  }

  private static void split(String line, Output<String> out) {
    Stream.of(line.split(" ")).forEach(out::emit);
  }

  private static DataStream<String> lines(Pipeline pipeline, String... lines) {
    return pipeline.source("lines", ListSource.of(Codec.STRING, List.of(lines)));
  }

  private static Results<String> idsOf(DataStream<String> stream) {
    Results<String> results = new Results<>(Codec.STRING);
    stream
        .transform(
            "identify",
            Codec.STRING,
            (context, out) -> {
              Supplier<String> id = context.ids();
              return record -> out.emit(record + "=" + id.get());
            })
        .sink("ids", results.sink());
    return results;
  }
}
