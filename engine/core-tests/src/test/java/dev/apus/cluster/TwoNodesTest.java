package dev.apus.cluster;

import static dev.apus.cluster.Nodes.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.state.AggregatingSpec;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What crosses between nodes: records, queries, logs and failures. */
@NeedsPostgres
class TwoNodesTest {
  private static final ValueSpec<String> LAST = States.value("last", Codec.STRING);
  private static final ListSpec<Integer> LENGTHS = States.list("lengths", Codec.INT);
  private static final MapSpec<String, Integer> BY_TEXT =
      States.map("by-text", Codec.STRING, Codec.INT);
  private static final AggregatingSpec<String, Long, StringBuilder> BARS =
      States.aggregating(
          "bars",
          Codec.LONG,
          new Aggregator<>() {
            @Override
            public Long create() {
              return 0L;
            }

            @Override
            public Long add(Long count, String text) {
              return count + 1;
            }

            @Override
            public StringBuilder result(Long count) {
              return new StringBuilder("|".repeat(count.intValue()));
            }
          });

  private static Nodes nodes;
  private static Engine first;
  private static Engine second;

  private final ListSource<String> texts = ListSource.following(Codec.STRING);

  @BeforeAll
  static void start() {
    nodes = new Nodes();
    first = nodes.add();
    second = nodes.add();
  }

  @AfterAll
  static void stop() {
    nodes.close();
  }

  @Test
  void j9RecordsAndBatchesLargerThanAFrameArrive() {
    Results<String> results = new Results<>(Codec.STRING);
    Pipeline pipeline = Pipeline.named("large").parallelism(2);
    pipeline
        .source("texts", texts)
        .keyBy(text -> text.charAt(0), Codec.CHAR)
        .transform("pass", Codec.STRING, (context, out) -> out::emit)
        .sink("results", results.sink());
    List<String> sent = new ArrayList<>();
    for (char key = 'a'; key <= 'h'; key++) {
      sent.add(String.valueOf(key).repeat(1 << 20));
      for (int i = 0; i < 4000; i++) {
        sent.add(key + "%199d".formatted(i));
      }
    }
    try (Job one = first.start(pipeline);
        Job other = second.start(pipeline)) {
      Nodes.awaitShares(other, "pass", 1L, 1L);
      texts.add("p0", sent);
      assertThat(Jobs.catchUp(one)).isEqualTo(Job.Outcome.DRAINED);
      assertThat(other.await()).isEqualTo(Job.Outcome.DRAINED);
    }
    assertThat(results.records().stream().sorted().toList().equals(sent.stream().sorted().toList()))
        .isTrue();
  }

  @Test
  void eachNodeQueriesScansAndWatchesEveryKindOfStateOnTheOther() {
    Pipeline pipeline = Pipeline.named("queried").parallelism(2);
    pipeline
        .source("texts", texts)
        .keyBy(text -> text.charAt(0), Codec.CHAR)
        .transform(
            "keep",
            Codec.STRING,
            (context, out) -> {
              ValueState<String> last = context.register(LAST);
              ListState<Integer> lengths = context.register(LENGTHS);
              MapState<String, Integer> byText = context.register(BY_TEXT);
              AggregatingState<String, StringBuilder> bars = context.register(BARS);
              ReducingState<Long> count = context.register(Jobs.COUNT);
              return text -> {
                last.set(text);
                lengths.add(text.length());
                byText.put(text, text.length());
                bars.add(text);
                count.add(1L);
              };
            });
    List<Character> keys = "abcdefgh".chars().mapToObj(key -> (char) key).toList();
    try (Job one = first.start(pipeline);
        Job other = second.start(pipeline)) {
      Nodes.awaitShares(one, "keep", 1L, 1L);
      Set<String> watched = ConcurrentHashMap.newKeySet();
      keys.forEach(key -> one.watch("keep", LAST, key).subscribe(new Watcher(watched)));
      String large = "x".repeat(300_000);
      keys.forEach(key -> texts.add("p0", List.of(key + "", key + large)));
      await()
          .atMost(PATIENCE)
          .until(() -> keys.stream().allMatch(key -> watched.contains(key + large)));
      for (Job job : List.of(one, other)) {
        for (char key : keys) {
          assertThat(Jobs.query(job, "keep", LAST, key)).contains(key + large);
          assertThat(Jobs.query(job, "keep", LENGTHS, key)).contains(List.of(1, 300_001));
          assertThat(Jobs.query(job, "keep", BY_TEXT, key))
              .contains(Map.of(key + "", 1, key + large, 300_001));
          assertThat(Jobs.query(job, "keep", BARS, key).map(String::valueOf)).contains("||");
        }
        assertThat(Jobs.query(job, "keep", LAST, 'z')).isEmpty();
        assertThat(job.inspect("\"a\"").toCompletableFuture().join())
            .extracting(StoredState.Row::value)
            .contains("[1, 300001]");
        assertThat(job.scan("keep", Jobs.COUNT, Codec.CHAR))
            .containsExactlyInAnyOrderElementsOf(
                keys.stream().map(key -> new KeyValue<>(key, 2L)).toList());
      }
    }
  }

  @Test
  void eitherNodeSendsToTheInboxAndOneSubscriberAtATimeIsServed() {
    Pipeline pipeline = Pipeline.named("logs").parallelism(2);
    pipeline
        .inbox("numbers", Codec.INT)
        .keyBy(number -> number, Codec.INT)
        .transform("pass", Codec.INT, (context, out) -> out::emit)
        .subscription("results");
    Job one = first.start(pipeline);
    try (Job other = second.start(pipeline)) {
      Nodes.awaitShares(one, "pass", 1L, 1L);
      Collector<Integer> served =
          Collector.on(one.subscription("results", Codec.INT), Long.MAX_VALUE, any -> true);
      send(one, 0, 500);
      served.awaitValues(500);
      Collector<Integer> waiting =
          Collector.on(other.subscription("results", Codec.INT), Long.MAX_VALUE, any -> true);
      send(other, 500, 1000);
      assertThat(served.awaitValues(1000)).containsExactlyInAnyOrderElementsOf(range(0, 1000));
      assertThat(waiting.received).isEmpty();
      assertThat(other.inbox("numbers", Codec.INT).send(-1, "producer", 2))
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("expects number 1");

      // The logs' writers are on the node that leaves.
      CompletableFuture<Void> leaving = CompletableFuture.runAsync(one::close);
      int sent = 1000;
      do {
        send(other, sent, sent + 50);
        sent += 50;
      } while (!leaving.isDone());
      assertThat(one.await()).isEqualTo(Job.Outcome.HANDED_OVER);
      send(other, sent, sent + 50);
      Jobs.catchUp(other);
      assertThat(waiting.ended).succeedsWithin(PATIENCE);

      Map<String, Integer> byId = new HashMap<>();
      Stream.concat(served.received.stream(), waiting.received.stream())
          .forEach(result -> byId.put(result.id(), result.value()));
      assertThat(byId.values()).containsExactlyInAnyOrderElementsOf(range(0, sent + 50));
    }
  }

  @Test
  void aFailureOnOneNodeEndsTheJobOnBoth() {
    Pipeline pipeline = Pipeline.named("failing").parallelism(2);
    pipeline
        .source("texts", texts)
        .keyBy(text -> text, Codec.STRING)
        .transform("parse", Codec.INT, (context, out) -> text -> out.emit(Integer.parseInt(text)));
    try (Job one = first.start(pipeline);
        Job other = second.start(pipeline)) {
      Nodes.awaitShares(one, "parse", 1L, 1L);
      texts.add("p0", List.of("oops"));
      for (Job job : List.of(one, other)) {
        assertThatThrownBy(job::await).hasMessageContainingAll("parse", "oops");
      }
    }
  }

  @Test
  void aNodeWhosePipelineDoesNotFitIsToldWhyAndDisturbsNothing() {
    try (Job one = first.start(counting("differing", 2).pin("the unit", "feet"))) {
      Pipeline changed = counting("differing", 3).pin("the unit", "metres");
      assertThatThrownBy(() -> second.start(changed))
          .hasMessageContainingAll("cannot follow build", "the unit 'feet'", "'metres'");
      texts.add("p0", List.of("a", "a"));
      Jobs.catchUp(one);
      assertThat(Jobs.query(one, "count", Jobs.COUNT, "a")).contains(2L);
      Nodes.awaitShares(one, "count", 2L);
    }
  }

  @Test
  void aDrainedJobStaysDrainedWhenItsCoordinatorLeaves() {
    Job one = first.start(counting("drained", 2));
    try (Job other = second.start(counting("drained", 2))) {
      texts.add("p0", List.of("a", "b", "c", "d"));
      Jobs.catchUp(one);
      other.await();
      texts.add("p0", List.of("a"));
      one.close();
      assertThat(other.scan("count", Jobs.COUNT, Codec.STRING).map(KeyValue::value))
          .containsExactly(1L, 1L, 1L, 1L);
    }
    assertThat(first.journal().writes("drained"))
        .isNotEmpty()
        .allMatch(step -> step.unacknowledged() == 0);
    Pipeline changed = counting("drained", 2);
    changed.source("more", ListSource.following(Codec.INT)).sink("unseen", Sinks.discarding());
    try (Job again = first.start(changed)) {
      Jobs.catchUp(again);
      assertThat(Jobs.query(again, "count", Jobs.COUNT, "a")).contains(2L);
    }
  }

  @Test
  void nodesThatLeaveAtOnceDrainTheJob() {
    try (Job one = first.start(counting("left", 2));
        Job other = second.start(counting("left", 2))) {
      Nodes.awaitShares(one, "count", 1L, 1L);
      one.leave();
      other.leave();
      assertThat(List.of(one.await(), other.await())).contains(Job.Outcome.DRAINED);
    }
  }

  @Test
  void aNodeOnAnotherDatabaseIsRefused() {
    Database other = Database.at(LocalPostgres.shared().newDatabase());
    assertThatThrownBy(() -> nodes.add(other, network -> network))
        .hasMessageContainingAll("the journal is database", "one database");
  }

  private Pipeline counting(String name, int parallelism) {
    Pipeline pipeline = Pipeline.named(name).parallelism(parallelism);
    Jobs.count(pipeline.source("texts", texts).keyBy(text -> text, Codec.STRING));
    return pipeline;
  }

  private static void send(Job job, int from, int to) {
    Inbox<Integer> inbox = job.inbox("numbers", Codec.INT);
    range(from, to).stream()
        .map(inbox::send)
        .toList()
        .forEach(sent -> assertThat(sent).succeedsWithin(PATIENCE));
  }

  private static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  private record Watcher(Set<String> seen) implements Flow.Subscriber<Optional<String>> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Optional<String> value) {
      value.ifPresent(seen::add);
    }

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {}
  }
}
