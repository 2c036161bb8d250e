package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.state.ReducingState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.SharedEngine;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QueryLimitTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  @Test
  void oneMoreThan100000WaitingQueriesIsRefusedUntilOneIsCancelled() throws InterruptedException {
    CountDownLatch busy = new CountDownLatch(1);
    CountDownLatch free = new CountDownLatch(1);
    Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
    pipeline
        .source("words", ListSource.of(Codec.STRING, List.of("a")))
        .keyBy(word -> word, Codec.STRING)
        .transform(
            "count",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> count = context.register(Jobs.COUNT);
              return word -> {
                busy.countDown();
                free.await();
                count.add(1L);
              };
            });
    try (Job job = ENGINE.start(pipeline)) {
      busy.await();
      CompletableFuture<?> page =
          job.scanPage("count", Jobs.COUNT, Codec.STRING, 1, null).toCompletableFuture();
      List<CompletableFuture<?>> waiting =
          Stream.<CompletableFuture<?>>generate(
                  () -> job.query("count", Jobs.COUNT, "a").toCompletableFuture())
              .limit(99_999)
              .toList();
      try {
        assertThatThrownBy(() -> Jobs.query(job, "count", Jobs.COUNT, "a"))
            .hasMessageContaining("100000");
        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        assertThat(page.cancel(false)).isTrue();
        assertThat(job.query("count", Jobs.COUNT, "a")).isNotDone();
      } finally {
        waiting.forEach(query -> query.cancel(false));
        free.countDown();
      }
      assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
      assertThat(Jobs.query(job, "count", Jobs.COUNT, "a")).contains(1L);
    }
  }
}
