package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Sinks;
import dev.apus.connector.UnavailableException;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.function.Processor;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.SourceRead;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ReducingState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.MarkedSink;
import dev.apus.support.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FusedSinksTest {
  private final Simulation simulation = Simulation.calm();
  private final ListSource<Long> numbers = ListSource.following(Codec.LONG).add("p0", List.of());
  private final Results<String> results = new Results<>(Codec.STRING);
  private final AtomicInteger starts = new AtomicInteger();
  private final List<Long> claims = new ArrayList<>();
  private final List<Integer> epochSizes = new ArrayList<>();

  /** Is told of each call of the sink by its name, and may throw. */
  private Consumer<String> onCall = call -> {};

  private Duration linger = Duration.ZERO;
  private int fullAt = Integer.MAX_VALUE;

  @Test
  void aStageTakesOneSinkThatItAloneFeedsAndThatDoesNotLinger() {
    Pipeline pipeline = Pipeline.named("plan").parallelism(2);
    SourceStream<Long> source = pipeline.source("numbers", numbers);
    StepStream<Long> counts = Jobs.count(source.keyBy(n -> n, Codec.LONG));
    source.rejected().sink("rejected", Sinks.discarding());
    linger = Duration.ofSeconds(1);
    source.sink("lingering", new Noting());
    source.subscription("subscribed");
    source.sink("delivered", Sinks.delivering(Codec.LONG, delivery -> {}));
    source.union(counts).sink("joined", Sinks.discarding());
    source.rebalance().sink("spread", Sinks.discarding());
    source.rebalance().map("relay", Codec.LONG, n -> n).sink("relayed", Sinks.discarding());
    counts.sink("first", Sinks.discarding());
    counts.sink("second", Sinks.discarding());

    assertThat(pipeline.describe().lines().filter(line -> line.contains(" + ")))
        .containsExactly(
            "2 x count + first, storing its state and output, with what the sink staged");
    assertThat(pipeline.retainHistory(Duration.ofDays(1)).describe()).doesNotContain(" + ");
  }

  @Test
  void aSourceWithNoLaneRecordsNoRanges() {
    Pipeline pipeline = Pipeline.named("job").parallelism(1);
    pipeline.source("numbers", numbers).sink("sink", new Noting());
    simulation.start(pipeline);
    feed(0, 100);

    assertThat(simulation.ledgers().get("job/1/numbers/0"))
        .flatMap(record -> Commit.fromBytes(record.payload()).epoch().stream().toList())
        .isNotEmpty()
        .allSatisfy(log -> assertThat(SourceRead.allOf(log.content(), 0)).isEmpty());
    simulation.restart();
    feed(100, 200);
    assertThat(values()).isEqualTo(range(0, 200));
  }

  @Test
  void aReplayWritesNothingAgainAndTheCountDoesNotFall() {
    simulation.start(counting());
    feed(0, 2000);
    AtomicInteger writes = new AtomicInteger();
    onCall = call -> writes.addAndGet(call.equals("write") ? 1 : 0);
    simulation.runUntil(() -> simulation.status().committed("sink") == 2000);
    simulation.crash("count");
    simulation.runUntil(
        () -> {
          assertThat(simulation.status().committed("sink")).isEqualTo(2000);
          return starts.get() == 2 && simulation.status().emitted("count", "out") == 2000;
        });
    feed(2000, 2010);

    assertThat(writes).hasValue(10);
    assertThat(values()).isEqualTo(range(0, 2010));
  }

  @ParameterizedTest
  @ValueSource(strings = {"write", "prepare", "publish"})
  void aWriterThatFailsIsReplacedWithoutLoadingTheStateAgain(String failing) {
    simulation.start(counting());
    feed(0, 10);
    failOnce(failing);
    feed(10, 1000);
    simulation.drain();

    assertThat(values()).isEqualTo(range(0, 1000));
    assertThat(results.records())
        .as("each with the id and the position that it had")
        .allSatisfy(
            line -> assertThat(line).matches("(\\d+) numbers/p0/(\\d+)/count:out:0 at \\2"));
    assertThat(starts).hasValue(1);
    assertThat(claims).hasSize(2).isSorted().doesNotHaveDuplicates();
    assertThat(simulation.status().restarts()).isEqualTo(1);
    assertThat(simulation.status().lastFailure().orElseThrow().message()).contains("On purpose");
  }

  @Test
  void aWriterThatFailsInALargeEpochTakesItsStageAlong() {
    AtomicInteger writes = new AtomicInteger();
    onCall =
        call -> {
          if (call.equals("write") && writes.incrementAndGet() == 40_000) {
            throw new IllegalStateException("On purpose.");
          }
        };
    simulation.start(
        pipeline(
            (context, out) -> {
              context.register(Jobs.COUNT);
              context.onOpen(starts::incrementAndGet);
              return first -> range(0, 50_000).forEach(out::emit);
            }));
    numbers.add("p0", List.of(0L));
    simulation.catchUp();

    assertThat(values()).isEqualTo(range(0, 50_000));
    assertThat(starts).hasValue(2);
  }

  @Test
  void aSinkThatAlwaysFailsStopsTheJob() {
    simulation.start(counting());
    onCall =
        call -> {
          if (call.equals("write")) {
            throw new IllegalStateException("On purpose.");
          }
        };
    assertThatThrownBy(() -> feed(0, 1)).hasMessageContainingAll("Sink 'sink'", "On purpose");
  }

  @ParameterizedTest
  @ValueSource(strings = {"prepare", "publish"})
  void queriesAreAnsweredInTheSinksOutage(String firstToFail) {
    simulation.start(counting());
    feed(0, 10);
    onCall =
        call -> {
          if (call.equals(firstToFail) || call.equals("open")) {
            throw new UnavailableException("It is down.", null);
          }
        };
    numbers.add("p0", List.of(10L));
    simulation.runFor(120_000);

    boolean isCommitted = firstToFail.equals("publish");
    assertThat(simulation.status().outages()).singleElement().asString().contains("It is down");
    assertThat(simulation.scan("count", Jobs.COUNT, Codec.INT))
        .containsEntry(0, isCommitted ? 11L : 10L);
    assertThat(starts)
        .as("only an epoch that cannot commit is given up")
        .hasValue(isCommitted ? 1 : 2);
    assertThat(values()).hasSize(10);
    assertThat(simulation.ledgers().get("job/1/count/0"))
        .as("what is staged is not written again at each try")
        .filteredOn(record -> Commit.fromBytes(record.payload()).sink().isPresent())
        .hasSizeLessThan(10);
    assertThat(claims).hasSizeBetween(30, 50).isSorted().doesNotHaveDuplicates();

    onCall = call -> {};
    simulation.restart();
    simulation.catchUp();
    assertThat(values()).isEqualTo(range(0, 11));
    assertThat(simulation.status().outages()).isEmpty();
  }

  @Test
  void aSourceWhoseSinkIsDownStillServesAReplay() {
    Pipeline pipeline = Pipeline.named("job").parallelism(1);
    SourceStream<Long> source = pipeline.source("numbers", numbers);
    source.sink("sink", new Noting());
    source.keyBy(n -> 0, Codec.INT).swift("count", Codec.LONG, this::count);
    simulation.start(pipeline);
    feed(0, 10);
    simulation.runFor(100);
    onCall =
        call -> {
          throw new UnavailableException("It is down.", null);
        };
    simulation.restart();

    assertThat(simulation.scan("count", Jobs.COUNT, Codec.INT)).containsEntry(0, 10L);
  }

  @Test
  void aFullWriterKeepsEpochsSmall() {
    fullAt = 1000;
    numbers.add("p0", range(0, 300_000));
    simulation.start(counting()).catchUp();

    assertThat(epochSizes).hasSizeGreaterThan(36).allMatch(size -> size <= fullAt + 8192);
  }

  @Test
  void chanceAndIdsDoNotRepeatFromOnePassOfATurnToTheNext() {
    Pipeline pipeline = Pipeline.named("job").parallelism(1);
    pipeline
        .source("numbers", numbers.add("p0", range(0, 5000)))
        .keyBy(n -> n, Codec.LONG)
        .swift("first", Codec.LONG, this::count)
        .<Long>swift(
            "dice", Codec.LONG, (context, out) -> n -> out.emit(context.random().nextLong()))
        .sink("sink", new Noting());
    Jobs.count(pipeline.source("more", numbers).keyBy(n -> n, Codec.LONG))
        .sink("by-place", new Noting());
    simulation.start(pipeline).catchUp();

    assertThat(values().stream().filter(value -> value != 1)).hasSize(5000).doesNotHaveDuplicates();
    assertThat(results.records().stream().map(line -> line.split(" ", -1)[1]))
        .hasSize(10_000)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChangeOfFusionWaitsForADrainAndKeepsTheMarks(boolean isFusedFirst) {
    linger = Duration.ofMillis(isFusedFirst ? 0 : 5);
    simulation.start(counting());
    feed(0, 10);

    linger = Duration.ofMillis(isFusedFirst ? 5 : 0);
    simulation.start(counting());
    feed(10, 20);
    assertThat(simulation.layout().generation()).isEqualTo(1);
    assertThat(isFused()).isEqualTo(isFusedFirst);
    simulation.drain();

    results.marks.clear();
    assertThatThrownBy(() -> simulation.start(counting()).catchUp())
        .hasMessageContainingAll("sink 'sink'", "does not agree", "has lost");
    assertThat(simulation.ledgers().keySet())
        .contains("job/2/count/0")
        .matches(ids -> ids.contains("job/2/sink/0") == isFusedFirst);
  }

  private boolean isFused() {
    return simulation.layout().step("sink").orElseThrow().stage().equals("count");
  }

  private void failOnce(String failing) {
    onCall =
        call -> {
          if (call.equals(failing)) {
            onCall = later -> {};
            throw new IllegalStateException("On purpose.");
          }
        };
  }

  private void feed(long from, long until) {
    numbers.add("p0", range(from, until));
    simulation.runUntil(() -> results.size() >= until);
  }

  private List<Long> values() {
    return results.records().stream().map(line -> Long.valueOf(line.split(" ", -1)[0])).toList();
  }

  private static List<Long> range(long from, long until) {
    return LongStream.range(from, until).boxed().toList();
  }

  private Pipeline counting() {
    return pipeline(this::count);
  }

  private Pipeline pipeline(Processor<KeyedContext<Integer>, Long, Long> code) {
    Pipeline pipeline = Pipeline.named("job").parallelism(1);
    pipeline
        .source("numbers", numbers)
        .keyBy(n -> 0, Codec.INT)
        .swift("count", Codec.LONG, code)
        .sink("sink", new Noting());
    return pipeline;
  }

  /** Emits how many records the key has had before. */
  private Handler<Long> count(KeyedContext<?> context, Output<Long> out) {
    ReducingState<Long> count = context.register(Jobs.COUNT);
    context.onOpen(starts::incrementAndGet);
    return number -> out.emit(count.add(1L) - 1);
  }

  /** Gives the results each record with its id and its offset. */
  private final class Noting implements Sink<Long, MarkedSink.Staged> {
    private final Sink<String, MarkedSink.Staged> inner =
        new MarkedSink<>(results.sink(), results.marks);

    @Override
    public Codec<MarkedSink.Staged> stagedCodec() {
      return inner.stagedCodec();
    }

    @Override
    public Duration linger() {
      return linger;
    }

    @Override
    public boolean readsIds() {
      return true;
    }

    @Override
    public boolean readsPositions() {
      return true;
    }

    @Override
    public SinkWriter<Long, MarkedSink.Staged> open(SinkContext context) throws Exception {
      claims.add(context.claim());
      onCall.accept("open");
      SinkWriter<String, MarkedSink.Staged> to = inner.open(context);
      return new SinkWriter<>() {
        private int size;

        @Override
        public void write(Long value) throws Exception {
          onCall.accept("write");
          to.write(value + " " + context.id() + " at " + context.position().orElseThrow().offset());
          size++;
        }

        @Override
        public boolean isFull() {
          return size >= fullAt;
        }

        @Override
        public MarkedSink.Staged prepare(long epoch) throws Exception {
          onCall.accept("prepare");
          epochSizes.add(size);
          size = 0;
          return to.prepare(epoch);
        }

        @Override
        public void publish(MarkedSink.Staged staged) throws Exception {
          onCall.accept("publish");
          to.publish(staged);
        }
      };
    }
  }
}
