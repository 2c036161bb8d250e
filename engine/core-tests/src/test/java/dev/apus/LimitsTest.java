package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.connector.Sinks;
import dev.apus.function.Inlet;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Each limit of docs/limits.md that has no test beside its feature: what it allows, and refuses.
 */
class LimitsTest {
  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
  private static final byte[] MEBIBYTE = new byte[1 << 20];

  /** A number stands for so many mebibytes, so that large values cost only their encoding. */
  private static final Codec<Integer> BULKY =
      new Codec<>() {
        @Override
        public void encode(Integer mebibytes, Encoder out) {
          // The first byte of the first is the number, so the size is exact.
          out.writeByte(mebibytes);
          for (int i = 0; i < mebibytes; i++) {
            out.writeRaw(MEBIBYTE, 0, MEBIBYTE.length - (i == 0 ? 1 : 0));
          }
        }

        @Override
        public Integer decode(Decoder in) {
          int mebibytes = in.readByte();
          in.skip(Math.max(0, (mebibytes << 20) - 1));
          return mebibytes;
        }

        @Override
        public Schema schema() {
          return Schema.opaque("bulky");
        }

        @Override
        public boolean isImmutable() {
          return true;
        }
      };

  private final Pipeline pipeline = Pipeline.named("limits").parallelism(1);

  @Test
  void aStoredRecordOf64MebibytesPassesAndALargerOneIsADeadLetter() {
    Results<BadRecord> dead = new Results<>(BadRecord.CODEC);
    StepStream<Integer> step = numbers(64, 65).transform("big", BULKY, (context, out) -> out::emit);
    step.sink("out", Sinks.discarding());
    step.retries(0).deadLetters().sink("dead", dead.sink());
    assertThat(run().status().committed("out")).isOne();
    assertThat(dead.records())
        .singleElement()
        .satisfies(letter -> assertThat(letter.reason()).contains("68157440 bytes", "64 MiB"));
  }

  @Test
  void withoutDeadLettersALargerRecordFailsTheJob() {
    numbers(65)
        .transform("big", BULKY, (context, out) -> out::emit)
        .rebalance()
        .sink("out", Sinks.discarding());
    assertFails("Step 'big'", "64 MiB", "Split it");
  }

  @Test
  void aSinkThatKeepsRecordsInTheJournalRefusesALargerOneAtOnce() {
    numbers(65).sink("out", Sinks.delivering(BULKY, delivery -> {}));
    assertFails("Sink 'out'", "64 MiB", "Split it");
  }

  @Test
  void aLargerValueInStateFailsTheJob() {
    keyed(numbers(65))
        .swift("big", Codec.INT, (context, out) -> context.register(States.value("v", BULKY))::set);
    assertFails("State 'v' of step 'big'", "64 MiB", "list or map");
  }

  @Test
  void aSwiftStepThatFailedOnALargerValueGoesOnUnderANewVersion() {
    ValueSpec<Integer> last = States.value("last", BULKY);
    IntFunction<Pipeline> capped =
        most -> {
          Pipeline job = Pipeline.named("capped").parallelism(1);
          keyed(job.source("numbers", ListSource.of(Codec.INT, List.of(65))))
              .<Integer>swift(
                  "big",
                  Codec.INT,
                  (context, out) -> {
                    ValueState<Integer> state = context.register(last);
                    return number -> state.set(Math.min(most, number));
                  })
              .version(most);
          return job;
        };
    Simulation simulation = Simulation.calm();
    assertRefused(() -> simulation.start(capped.apply(65)).await(), "64 MiB");
    assertRefused(() -> simulation.start(capped.apply(1)).await(), "acceptLossOrRepeats");
    simulation.start(capped.apply(1).acceptLossOrRepeats("big")).await();
    assertThat(simulation.scan("big", last, Codec.INT)).isEqualTo(Map.of(65, 1));
  }

  @Test
  void aKeyOf4MebibytesPassesAndALongerOneIsRefused() {
    Jobs.count(numbers(4, 5).keyBy(number -> number, BULKY));
    assertFails("p0:2", "more than 4194304 bytes", "deadLetters()");
  }

  @Test
  void aCallThatNeverStopsEmittingFailsBeforeTheHeapIsFull() {
    int[] emitted = {0};
    numbers(1)
        .flatMap(
            "endless",
            Codec.INT,
            (number, out) -> {
              for (; ; emitted[0]++) {
                out.emit(number);
              }
            });
    assertFails("Step 'endless'", "more than 10000000 records", "p0:1", "split the work");
    assertThat(emitted[0]).isEqualTo(10_000_000);
  }

  @Test
  void aWindowOfAJoinMayHaveMorePairsThanThat() {
    KeyedStream<Integer, Integer> ones =
        keyed(
            numbers(Collections.nCopies(3163, 1).toArray(Integer[]::new))
                .watermarks(Watermarks.ofMillis(number -> 0, Duration.ZERO)));
    ones.join(ones, Windows.tumbling(Duration.ofSeconds(1)))
        .inner("pairs", Codec.INT, (first, second) -> first);
    assertThat(run().status().emitted("pairs", "out")).isEqualTo(3163 * 3163);
  }

  @Test
  void theReasonAndTheTextOfABadRecordAreCutBetweenCharacters() {
    String word = "x".repeat(999) + "\ud83d\ude00" + "y".repeat(5000);
    pipeline
        .source("words", ListSource.of(Codec.STRING, List.of(word)))
        .<String>swift("refuse", Codec.STRING, (context, out) -> context::reject);
    assertThat(run().status().recentRejections())
        .extracting(JobStatus.Rejection::record)
        .containsExactly(new BadRecord("refuse", "p0", 1, "x".repeat(999), "x".repeat(999)));
  }

  @Test
  void keyGroupsBoundTheParallelism() {
    assertThatCode(() -> pipeline.keyGroups(32_768)).doesNotThrowAnyException();
    assertRefused(() -> pipeline.keyGroups(32_769), "from 1 to 32768");
    assertRefused(() -> pipeline.parallelism(0), "Give 1 or more");
    numbers(1);
    pipeline.keyGroups(1024).parallelism(Integer.MAX_VALUE);
    assertFails("only 1024 key groups", "Give 1024 or less");
  }

  @Test
  void lanesAreCountedBeforeAnyIsMade() {
    Jobs.count(keyed(numbers(1))).rebalance().sink("out", Sinks.discarding());
    assertThat(pipeline.parallelism(1024).describe()).contains("1024 x count");
    pipeline.keyGroups(32_768).parallelism(32_768);
    assertFails("more than 5000000 lanes", "step 'count'", "lower the parallelism");
  }

  @Test
  void lanesMultiplyAtAStatelessStepBetweenTwoShuffles() {
    Jobs.count(keyed(numbers(1).rebalance().filter("relay", number -> true)));
    assertThat(pipeline.parallelism(170).describe()).contains("170 x relay");
    assertRefused(() -> pipeline.parallelism(171).describe(), "more than 5000000 lanes");
  }

  @Test
  void aStepHasUpTo62Inputs() {
    assertThat(withInputs(62).describe()).contains("input in61");
    assertRefused(() -> withInputs(63).describe(), "63 inputs", "from 1 to 62");
  }

  @Test
  void aStepHasUpTo64KeyedStates() {
    assertThat(withStates(64).describe()).contains("state s63");
    assertRefused(() -> withStates(65).describe(), "'s64'", "the 64", "record or a map");
  }

  @Test
  void aNameHasUpTo80Characters() {
    assertThat(Pipeline.named("n".repeat(80)).name()).hasSize(80);
    assertRefused(() -> Pipeline.named("n".repeat(81)), "up to 80 letters");
  }

  @Test
  void aTypeIsNestedUpTo128Deep() {
    Codec<?> codec = Codec.LONG;
    for (int depth = 1; depth < 128; depth++) {
      codec = Codec.listOf(codec);
    }
    assertThat(Schema.CODEC.fromBytes(Schema.CODEC.toBytes(codec.schema())))
        .isEqualTo(codec.schema());
    Schema deeper = Codec.listOf(codec).schema();
    assertThatThrownBy(() -> Schema.CODEC.toBytes(deeper))
        .hasMessageContainingAll("more than 128 deep", "Flatten");
    ValueSpec<?> state = States.value("deep", Codec.listOf(codec));
    keyed(numbers(1))
        .<Integer>transform(
            "keep",
            Codec.INT,
            (context, out) -> {
              context.register(state);
              return out::emit;
            });
    assertFails("Step 'keep'", "more than 128 deep", "Flatten");
  }

  @Test
  void aRecordFallsIntoUpTo10000Windows() {
    Duration slide = Duration.ofSeconds(1);
    assertThat(Windows.sliding(slide.multipliedBy(10_000), slide).slide()).contains(slide);
    assertRefused(
        () -> Windows.sliding(slide.multipliedBy(10_001), slide), "10000", "longer slide");
    assertRefused(() -> keyed(numbers(1)).countWindow(10_001, 1), "10000", "longer slide");
  }

  @Test
  void lengthsThatResultsDependOnAreRefusedBeyond100000Years() {
    KeyedStream<Integer, Integer> keyed = keyed(numbers(1));
    assertRefused(() -> Windows.tumbling(FOREVER), "100,000 years");
    assertRefused(
        () -> keyed.join(keyed, Duration.ofSeconds(Long.MIN_VALUE), Duration.ZERO),
        "100,000 years");
    assertRefused(() -> Network.at("127.0.0.1:1").withFailureTimeout(FOREVER), "1 s to a day");
  }

  @Test
  void otherLengthsMayBeForEver() {
    ValueSpec<Integer> last =
        States.value("last", Codec.INT).expiring(TimeToLive.ofProcessingTime(FOREVER));
    Watermarks<Integer> never =
        Watermarks.<Integer>ofMillis(number -> number, FOREVER)
            .idleAfter(FOREVER)
            .advancingAfter(FOREVER)
            .rejectingBeyond(FOREVER)
            .alignedWithin(FOREVER);
    keyed(numbers(7).watermarks(never))
        .transform(
            "keep",
            Codec.INT,
            (context, out) -> {
              context.onVisit(FOREVER, 1, key -> {});
              return context.register(last)::set;
            });
    pipeline.retainHistory(FOREVER);
    assertThat(run().scan("keep", last, Codec.INT)).isEqualTo(Map.of(7, 7));
    assertThat(Settings.defaults().withCommitInterval(FOREVER).commitInterval().toMillis())
        .isPositive();
  }

  @Test
  void aLongPipelineThatSplitsAndJoinsAgainAndAgainRuns() {
    DataStream<Integer> stream = numbers(1, 2, 3);
    for (int i = 0; i < 40; i++) {
      stream =
          stream
              .filter("even" + i, number -> number % 2 == 0)
              .union(stream.filter("odd" + i, number -> number % 2 == 1));
    }
    stream.sink("out", Sinks.discarding());
    assertThat(run().status().committed("out")).isEqualTo(3);
  }

  private SourceStream<Integer> numbers(Integer... numbers) {
    return pipeline.source("numbers", ListSource.of(Codec.INT, List.of(numbers)));
  }

  private static KeyedStream<Integer, Integer> keyed(DataStream<Integer> numbers) {
    return numbers.keyBy(number -> number, Codec.INT);
  }

  private static Pipeline withInputs(int count) {
    Pipeline wide = Pipeline.named("wide");
    DataStream<Integer> numbers = wide.source("numbers", ListSource.of(Codec.INT, List.of()));
    List<Inlet<Integer>> inlets =
        IntStream.range(0, count).mapToObj(i -> Inlet.<Integer>named("in" + i)).toList();
    Transform<Void> step = Transform.unkeyed(wide, "step");
    inlets.forEach(inlet -> step.input(inlet, numbers));
    step.run(wiring -> inlets.forEach(inlet -> wiring.on(inlet, number -> {})));
    return wide;
  }

  private static Pipeline withStates(int count) {
    Pipeline rich = Pipeline.named("rich");
    keyed(rich.source("numbers", ListSource.of(Codec.INT, List.of())))
        .transform(
            "step",
            Codec.INT,
            (context, out) -> {
              IntStream.range(0, count)
                  .forEach(i -> context.register(States.value("s" + i, Codec.INT)));
              return out::emit;
            });
    return rich;
  }

  private Simulation run() {
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.await();
    return simulation;
  }

  private void assertFails(String... parts) {
    assertRefused(this::run, parts);
  }

  private static void assertRefused(Runnable action, String... parts) {
    assertThatThrownBy(action::run)
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll(parts);
  }
}
