package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.SharedEngine;
import dev.apus.support.Watching;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job is rescaled while it runs. */
class RescaleTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final int KEYS = 40;

  @Test
  void sendsAreAcceptedAndAnswersNeverGoBack() {
    try (Job job = ENGINE.start(counting(ENGINE.newName()))) {
      Inbox<Integer> inbox = job.inbox("in", Codec.INT);
      long sent = 0;
      long seen = 0;
      for (int parallelism : List.of(5, 1, 3)) {
        CompletableFuture<Void> rescaled = job.rescale(parallelism).toCompletableFuture();
        do {
          Jobs.join(inbox.send(7));
          sent++;
          long count = Jobs.query(job, "count", Jobs.COUNT, 7).orElse(0L);
          assertThat(count).isBetween(seen, sent);
          seen = count;
        } while (!rescaled.isDone());
        rescaled.join();
        assertThat(job.status().parallelism()).isEqualTo(parallelism);
        assertThat(job.status().placement().get("count")).hasSize(parallelism);
      }
      Jobs.catchUp(job);
      assertThat(Jobs.query(job, "count", Jobs.COUNT, 7)).contains(sent);
    }
  }

  @Test
  void aScanAndAWatchGoOnInTheNextGeneration() {
    try (Job job = ENGINE.start(counting(ENGINE.newName()))) {
      Inbox<Integer> inbox = job.inbox("in", Codec.INT);
      IntStream.range(0, KEYS).mapToObj(inbox::send).toList().forEach(Jobs::join);
      List<Optional<Long>> watched = Watching.of(job.watch("count", Jobs.COUNT, 0));
      await()
          .until(
              () ->
                  job.scan("count", Jobs.COUNT, Codec.INT).count() == KEYS
                      && watched.contains(Optional.of(1L)));
      StatePage<Integer, Long> first =
          Jobs.join(job.scanPage("count", Jobs.COUNT, Codec.INT, 15, null));

      Jobs.join(job.rescale(7));

      StatePage<Integer, Long> rest =
          Jobs.join(job.scanPage("count", Jobs.COUNT, Codec.INT, KEYS, first.next().orElseThrow()));
      assertThat(
              Stream.concat(first.entries().stream(), rest.entries().stream()).map(KeyValue::key))
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, KEYS).boxed().toList());
      Jobs.join(inbox.send(0));
      await().until(() -> watched.contains(Optional.of(2L)));
    }
  }

  @Test
  void aSubscriberThatIsBehindDoesNotHoldItUp() {
    Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(2);
    Jobs.count(pipeline.inbox("in", Codec.INT).keyBy(key -> key, Codec.INT))
        .subscription("out", SubscriptionOptions.defaults().slowingTheJobAt(1));
    try (Job job = ENGINE.start(pipeline)) {
      IntStream.range(0, 5).forEach(unused -> Jobs.join(job.inbox("in", Codec.INT).send(1)));

      Jobs.join(job.rescale(3));

      assertThat(Collector.on(job.subscription("out", Codec.LONG), 5, count -> true).awaitValues(5))
          .containsExactly(1L, 2L, 3L, 4L, 5L);
    }
  }

  @Test
  void theNextStartKeepsItUnlessThePipelineNamesAParallelism() {
    String name = ENGINE.newName();
    try (Job job = ENGINE.start(counting(name))) {
      Jobs.join(job.rescale(3));
    }
    Pipeline unnamed = Pipeline.named(name);
    Jobs.count(unnamed.inbox("in", Codec.INT).keyBy(key -> key, Codec.INT));
    try (Job job = ENGINE.start(unnamed)) {
      assertThat(job.status().parallelism()).isEqualTo(3);
    }
    try (Job job = ENGINE.start(counting(name))) {
      assertThat(job.status().parallelism()).isEqualTo(2);
    }
  }

  @Test
  void anImpossibleParallelismAndAJobThatHasStoppedAreRefused() {
    try (Job job = ENGINE.start(counting(ENGINE.newName()).keyGroups(8))) {
      assertThatThrownBy(() -> job.rescale(9)).hasMessageContaining("from 1 to 8");
      assertThatThrownBy(() -> job.rescale(0)).hasMessageContaining("from 1 to 8");
      Jobs.join(job.drain());
      assertThatThrownBy(() -> Jobs.join(job.rescale(3))).hasMessageContaining("has stopped");
    }
  }

  private static Pipeline counting(String name) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    Jobs.count(pipeline.inbox("in", Codec.INT).keyBy(key -> key, Codec.INT));
    return pipeline;
  }
}
