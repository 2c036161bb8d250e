package dev.apus.internal.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The two ends of one lane, with the messages between them carried by hand. */
class LaneTest {
  private static final int CREDIT = 2;
  private static final Lane LANE =
      new Lane(new Address("job", 1, "from", 0), new Address("job", 1, "to", 0), 0, Lane.DIRECT);

  private final LaneSender laneSender = new LaneSender(List.of(LANE), CREDIT);
  private long now;

  @Test
  void aBatchWaitsForItsReleaseItsReceiverAndCredit() {
    add(4);
    assertThat(sent()).as("before the receiver is heard").isEmpty();
    mark(0, 0);
    assertThat(sent()).as("before the release").isEmpty();
    laneSender.release(new long[] {3});
    assertThat(sent()).containsExactly(1L, 2L);
    mark(2, 0);
    assertThat(sent()).containsExactly(3L);
  }

  @Test
  void aFallOfTakenIsTheRequestToSendAgainFromTheFloor() {
    add(3);
    laneSender.release(new long[] {3});
    mark(3, 1);
    assertThat(sent()).isEmpty();
    mark(0, 0);
    assertThat(sent()).containsExactly(2L, 3L);
    assertThat(laneSender.floors()).containsExactly(1);
  }

  @Test
  void aBatchIsSentAgainOnlyWhenAProbeIsAnsweredWithoutIt() {
    add(1);
    laneSender.release(new long[] {1});
    mark(0, 0);
    assertThat(sent()).containsExactly(1L);
    now += 10_000;
    assertThat(sent()).as("while the receiver is silent").isEmpty();
    mark(0, 0);
    assertThat(sent()).containsExactly(1L);
  }

  @Test
  void aReceiverThatHasJustStartedIsSentWhatItLacksWithoutAProbe() {
    add(3);
    laneSender.release(new long[] {3});
    mark(1, 0);
    assertThat(sent()).containsExactly(2L, 3L);
    laneSender.hear(new LaneMessage.MarkPersisted(LANE, 1, 1, 1).asFirst(), now);
    assertThat(sent()).containsExactly(2L, 3L);
  }

  @Test
  void whatHasArrivedIsNotSentAgainToAReceiverThatIsBusy() {
    add(2);
    laneSender.release(new long[] {2});
    mark(0, 0);
    assertThat(sent()).containsExactly(1L, 2L);
    now += 10_000;
    assertThat(sent()).isEmpty();
    laneSender.hear(new LaneMessage.MarkPersisted(LANE, 0, 1, 0), now);
    assertThat(sent()).containsExactly(2L);
  }

  @Test
  void anIntakeTakesInOrderOnceAndWithinItsWindow() {
    LaneReceiver laneReceiver = new LaneReceiver(List.of(LANE), CREDIT);
    LongStream.of(3, 2)
        .forEach(
            number ->
                laneReceiver.accept(
                    new LaneMessage.Batch(LANE, number, BatchContent.empty(number))));
    assertThat(laneReceiver.has(0, 1)).isFalse();
    laneReceiver.accept(new LaneMessage.Batch(LANE, 1, BatchContent.empty(1)));
    assertThat(List.of(laneReceiver.take(0).clock(), laneReceiver.take(0).clock()))
        .containsExactly(1L, 2L);
    laneReceiver.accept(new LaneMessage.Batch(LANE, 2, BatchContent.empty(2)));
    assertThat(laneReceiver.choose(any -> true)).isEqualTo(-1);
  }

  private void add(int batches) {
    IntStream.range(0, batches).forEach(unused -> laneSender.add(0, BatchContent.empty(0)));
  }

  private void mark(long taken, long durable) {
    laneSender.hear(new LaneMessage.MarkPersisted(LANE, taken, taken, durable), now);
  }

  private List<Long> sent() {
    List<Long> numbers = new ArrayList<>();
    laneSender.pump(
        now,
        message -> {
          if (message instanceof LaneMessage.Batch batch) {
            numbers.add(batch.number());
          }
        });
    return numbers;
  }
}
