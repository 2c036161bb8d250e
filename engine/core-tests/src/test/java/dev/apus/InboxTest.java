package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.support.Jobs;
import dev.apus.support.SharedEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What an inbox has acknowledged is processed exactly once. */
class InboxTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private final String name = ENGINE.newName();

  @Test
  void recordsOfConcurrentSendersAreCountedOnceThroughRestartsAndARescale() {
    for (int parallelism = 1; parallelism <= 2; parallelism++) {
      try (Job job = ENGINE.start(counting().parallelism(parallelism))) {
        Inbox<String> inbox = job.inbox("words", Codec.STRING);
        List<CompletionStage<Void>> sent =
            IntStream.range(0, 5000).parallel().mapToObj(i -> inbox.send("w" + i % 2)).toList();
        ENGINE.restartShard(name, "words", 0);
        sent.forEach(InboxTest::join);
      }
      ENGINE.reopen();
    }

    try (Job job = ENGINE.start(counting())) {
      Jobs.catchUp(job);
      assertThat(countOf(job, "w0") + " " + countOf(job, "w1")).isEqualTo("5000 5000");
    }
  }

  @Test
  void aProducersRepeatHasNoEffectEvenAfterItsRecordIsCleanedAway() {
    try (Job job = ENGINE.start(counting())) {
      Inbox<String> inbox = job.inbox("words", Codec.STRING);
      Stream.of(1, 1, 2)
          .map(number -> inbox.send("a", "p", number))
          .toList()
          .forEach(InboxTest::join);
      Jobs.catchUp(job);
    }
    ENGINE.reopen();

    try (Job job = ENGINE.start(counting())) {
      Inbox<String> inbox = job.inbox("words", Codec.STRING);
      assertThatThrownBy(() -> join(inbox.send("a", "p", 4)))
          .hasMessageContainingAll("expects number 3", "'p'");
      Stream.of(2, 3).forEach(number -> join(inbox.send("a", "p", number)));
      join(inbox.send("a", "other", 1));
      Jobs.catchUp(job);
      assertThat(countOf(job, "a")).isEqualTo(4);
    }
  }

  @Test
  void aBadRecordFailsItsOwnSendAndNothingElse() {
    record Note(String text) {}
    Pipeline pipeline = Pipeline.named(name);
    Jobs.count(
        pipeline.inbox("notes", Codec.ofRecord(Note.class)).keyBy(note -> "all", Codec.STRING));
    Inbox<Note> inbox;
    try (Job job = ENGINE.start(pipeline)) {
      inbox = job.inbox("notes", Codec.ofRecord(Note.class));
      CompletionStage<Void> good = inbox.send(new Note("good"));
      assertThatThrownBy(() -> join(inbox.send(null))).hasMessageContaining("is null");
      assertThatThrownBy(() -> join(inbox.send(new Note(null))))
          .hasMessageContainingAll("codec", "text");
      assertThatThrownBy(() -> join(inbox.send(new Note("x".repeat(Inbox.MAX_RECORD_BYTES)))))
          .hasMessageContaining("limit");
      assertThatThrownBy(() -> job.inbox("notes", Codec.INT))
          .hasMessageContainingAll("holds Note", "not int");
      assertThatThrownBy(() -> job.inbox("nodes", Codec.INT))
          .hasMessageContainingAll("no inbox 'nodes'", "[notes]");
      join(good);
      join(inbox.send(new Note("x".repeat(10 << 20))));
      Jobs.catchUp(job);
      assertThat(countOf(job, "all")).isEqualTo(2);
    }
    assertThatThrownBy(() -> join(inbox.send(new Note("late")))).hasMessageContaining("is closed");
  }

  @Test
  void sendersAreHeldBackAndThenRefusedWhileTheJobReadsNothing() {
    List<CompletableFuture<Void>> held = new ArrayList<>();
    try (Job job = ENGINE.start(counting())) {
      job.drain();
      job.await();
      Inbox<String> inbox = job.inbox("words", Codec.STRING);
      for (int round = 0; round < 10; round++) {
        join(
            IntStream.range(0, 100_000)
                .mapToObj(i -> inbox.send("a"))
                .reduce((first, last) -> last)
                .orElseThrow());
      }
      do {
        held.add(inbox.send("b".repeat(100_000)).toCompletableFuture());
      } while (!held.get(held.size() - 1).isDone());

      assertThatThrownBy(held.remove(held.size() - 1)::join).hasMessageContaining("is full");
      assertThat(held).hasSizeBetween(100, 1000).noneMatch(CompletableFuture::isDone);
    }
    held.forEach(CompletableFuture::join);
  }

  @Test
  void aCopyIsRefusedWhileRecordsWaitAndOtherwiseHasAnInboxOfItsOwn(@TempDir Path folder) {
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      try (Job job = engine.start(counting())) {
        job.drain();
        job.await();
        Stream.of("a", "a").forEach(word -> join(job.inbox("words", Codec.STRING).send(word)));
      }
      assertThatThrownBy(() -> engine.saveCopy(name, folder.resolve("copy")))
          .hasMessageContaining("2 records waiting in 'words'");
      try (Job job = engine.start(counting())) {
        Jobs.catchUp(job);
      }
      engine.saveCopy(name, folder.resolve("copy"));
      engine.restoreCopy(folder.resolve("copy"), "twin");

      Job twin = engine.start(counting("twin"));
      join(twin.inbox("words", Codec.STRING).send("a"));
      Jobs.catchUp(twin);
      assertThat(countOf(twin, "a")).isEqualTo(3);
    }
  }

  @Test
  void aPublisherCanFeedIt() {
    try (Job job = ENGINE.start(counting())) {
      CompletableFuture<Long> sent = new CompletableFuture<>();
      try (SubmissionPublisher<String> words = new SubmissionPublisher<>()) {
        words.subscribe(job.inbox("words", Codec.STRING).subscriber(sent));
        Collections.nCopies(3000, "a").forEach(words::submit);
      }
      assertThat(sent.join()).isEqualTo(3000);
      Jobs.catchUp(job);
      assertThat(countOf(job, "a")).isEqualTo(3000);
    }
  }

  private Pipeline counting() {
    return counting(name);
  }

  private static Pipeline counting(String job) {
    Pipeline pipeline = Pipeline.named(job);
    Jobs.count(pipeline.inbox("words", Codec.STRING).keyBy(word -> word, Codec.STRING));
    return pipeline;
  }

  private static long countOf(Job job, String word) {
    return Jobs.query(job, "count", Jobs.COUNT, word).orElse(0L);
  }

  private static void join(CompletionStage<Void> sent) {
    sent.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
  }
}
