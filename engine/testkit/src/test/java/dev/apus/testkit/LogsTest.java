package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.apus.BadRecord;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.codec.Codec;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Inboxes, subscriptions and journaled streams, which a test gets as they really are. */
class LogsTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 30).boxed().toList();

  @Test
  void eachInputHasItsResultsAtOnceInBothKindsOfLog() {
    try (PipelineDriver driver = PipelineDriver.start(pipeline())) {
      TestInput<Integer> numbers = driver.input("in", Integer.class).send(1, 2);
      assertThat(driver.output("out", Integer.class).records()).containsExactly(2, 4);
      driver.advanceClock(Duration.ofDays(30));
      numbers.sendTogether(List.of(3, 4)).sendUnreadable("five", "no number").send(6).end();
      assertThat(driver.output("out", Integer.class).records()).containsExactly(2, 4, 6, 8, 12);
      assertThat(driver.output("copy", Integer.class).records()).containsExactly(2, 4, 6, 8, 12);
      assertThat(driver.output("bad", BadRecord.class).records())
          .extracting(BadRecord::text)
          .containsExactly("five");
    }
  }

  @Test
  void moreRecordsThanOneWriteHoldsAllArrive() {
    List<Integer> many = IntStream.range(0, 200_000).boxed().toList();
    try (PipelineDriver driver = PipelineDriver.start(pipeline())) {
      driver.input("in", Integer.class).sendTogether(many);
      assertThat(driver.output("out", Integer.class).records()).hasSize(200_000).isSorted();
    }
  }

  @Test
  void theyComeThroughFaults() {
    try (PipelineDriver faultless =
        FaultCheck.of(LogsTest::pipeline).input("in", NUMBERS).run(20)) {
      assertThat(faultless.output("out", Integer.class).records()).hasSize(NUMBERS.size());
    }
  }

  @Test
  void thePartitionsOfAnInboxShareItsLog() {
    TestSettings two = TestSettings.defaults().withPartitions("in", 2);
    try (PipelineDriver driver = PipelineDriver.start(pipeline(), two)) {
      TestInput<Integer> first = driver.input("in", Integer.class).send(1);
      TestInput<Integer> second = first.partition(1).send(2);
      first.send(3).end();
      second.sendUnreadable("four", "no number").send(5);
      assertThat(driver.output("out", Integer.class).records()).containsExactly(2, 4, 6, 10);
      assertThat(driver.output("bad", BadRecord.class).records())
          .extracting(BadRecord::partition, BadRecord::offset)
          .containsExactly(tuple("1", 2L));
    }
  }

  @Test
  void eachPartitionKeepsItsOrderThroughFaults() {
    List<Integer> low = NUMBERS.subList(0, 20);
    try (PipelineDriver faultless =
        FaultCheck.of(LogsTest::pipeline).input("in", low, NUMBERS.subList(20, 30)).run(20)) {
      assertThat(faultless.output("out", Integer.class).records())
          .hasSize(NUMBERS.size())
          .containsSubsequence(low.stream().map(number -> 2 * number).toList());
    }
  }

  private static Pipeline pipeline() {
    Pipeline pipeline = Pipeline.named("logs");
    SourceStream<Integer> in = pipeline.inbox("in", Codec.INT);
    in.rejected().subscription("bad");
    in.map("double", Codec.INT, number -> 2 * number)
        .journaled("copy", Duration.ofDays(1))
        .subscription("out");
    return pipeline;
  }
}
