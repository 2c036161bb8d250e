package dev.apus.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Received;
import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.support.Collector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A reader makes several calls to the journal, and the writer may append or clean between any two.
 * These tests try each of those places in turn.
 */
class LogRacesTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Codec<Identified<Long>> CODEC = Identified.codec(Codec.LONG);

  private SubscriptionOptions options = SubscriptionOptions.defaults();

  @Test
  void aReaderThatBeginsAtTheEndGetsWhatIsAppendedMeanwhile() {
    atEveryPlace(
        stream -> stream.append(2),
        stream -> {
          LogCursor cursor = LogCursor.fromIndex(stream.log, 3);
          stream.ledger.settle();
          assertThat(indexesOf(cursor)).containsExactly(3L, 4L);
        });
  }

  @Test
  void theEndIsKnownWhileAllIsCleanedAway() {
    atEveryPlace(
        stream -> stream.clean(3), stream -> assertThat(stream.log.endIndex()).isEqualTo(3));
  }

  @Test
  void aReaderOfWhatIsRetainedBeginsAtSomethingThatIs() {
    atEveryPlace(
        stream -> stream.clean(2),
        stream ->
            assertThat(LogCursor.fromFirstRetained(stream.log).next())
                .extracting(LogCursor.Item::index)
                .isIn(0L, 1L, 2L));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aReplayThatIsOvertakenGivesAllOrStops(int laterEntries) {
    atEveryPlace(
        stream -> {
          stream.clean(3);
          stream.append(laterEntries);
        },
        stream -> {
          ReplaySource<?> replay = new ReplaySource<>(stream.log, CODEC, null, false);
          assertThat(replay.partitions()).containsExactly("all");
          List<Long> indexes = new ArrayList<>();
          try {
            indexes.addAll(indexesOf(((CursorReader<?>) replay.open("all", null)).cursor()));
          } catch (ApusException e) {
            assertThat(e).hasMessageContaining("does not have all from record");
            return;
          }
          assertThat(indexes).containsExactly(0L, 1L, 2L);
        });
  }

  @Test
  void aNewWriterThatIsOvertakenByAnotherFindsNoDamage() {
    atEveryPlace(
        stream -> stream.clean(3),
        stream -> assertThat(new LogState(stream.log, stream.spec, 0).endIndex).isEqualTo(3));
  }

  @Test
  void aSubscriberGoesOnPastWhatAnotherNodeHasAcknowledged() {
    atEveryPlace(
        stream -> stream.clean(2),
        stream -> assertThat(stream.deliverAll()).isSorted().endsWith(2L));
  }

  @Test
  void anotherNodesAcknowledgementsAreNoCuttingOff() {
    options = options.cuttingOffAt(10);
    Stream stream = new Stream();
    RemoteLog remote = stream.remote();
    Collector<Long> subscriber = Collector.on(stream.publisher(remote), 1, any -> false);
    subscriber.awaitValues(1);

    stream.clean(2);
    remote.hear(stream.standing(2));
    subscriber.subscription.join().request(1);

    assertThat(subscriber.awaitValues(2)).containsExactly(0L, 2L);
    subscriber.subscription.join().cancel();
  }

  @Test
  void aSubscriberIsToldOfACuttingOffThatItsNodeHasYetToHearOf() {
    options = options.cuttingOffAt(1);
    Stream stream = new Stream();
    Collector<Long> subscriber = Collector.on(stream.publisher(stream.remote()), 1, any -> true);
    subscriber.awaitValues(1);

    stream.clean(2);
    subscriber.subscription.join().request(1);

    assertThat(subscriber.ended)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("cut off");
    assertThat(subscriber.received).hasSize(1);
  }

  @Test
  void aSubscriberNeverPassesOverWhatNobodyHasAcknowledged() {
    Stream stream = new Stream();
    stream.state.keepFrom = 3;
    stream.append(1);

    Collector<Long> subscriber = Collector.on(stream.publisher(stream.remote()), 9, any -> true);

    assertThat(subscriber.ended)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("does not have");
    assertThat(subscriber.received).isEmpty();
  }

  @Test
  void aReaderDoesNotGoOnInAnotherLogOfTheSameName() {
    Stream stream = new Stream();
    LogCursor cursor = LogCursor.fromFirstRetained(stream.log);
    assertThat(indexesOf(cursor)).hasSize(3);

    stream.state.identity += 2;
    stream.state.endIndex = 0;
    stream.append(4);

    assertThatThrownBy(cursor::next).hasMessageContaining("is not the one");
  }

  private void atEveryPlace(Consumer<Stream> writer, Consumer<Stream> reader) {
    boolean wasInterrupted = true;
    for (int calls = 0; wasInterrupted; calls++) {
      Stream stream = new Stream();
      stream.ledger.after(calls, () -> writer.accept(stream));
      reader.accept(stream);
      wasInterrupted = stream.ledger.wasInterrupted();
    }
  }

  private static List<Long> indexesOf(LogCursor cursor) {
    List<Long> indexes = new ArrayList<>();
    for (LogCursor.Item item = cursor.next(); item != null; item = cursor.next()) {
      indexes.add(item.index());
    }
    return indexes;
  }

  /**
   * A subscription's log, which begins with an empty entry and three records. Each record is its
   * own index.
   */
  private final class Stream {
    final LiveLedger ledger = new LiveLedger(List.of());
    final Log log = new Log(ledger, "job", "results");
    final LogSpec spec = LogSpec.ofSubscription("results", Codec.LONG, options);
    final LogState state = new LogState(log, spec, 0);
    private final CompletableFuture<Void> jobEnd = new CompletableFuture<>();

    Stream() {
      write(List.of());
      append(3);
    }

    void append(int entries) {
      for (int i = 0; i < entries; i++) {
        byte[] record = Codec.BYTES.toBytes(CODEC.toBytes(new Identified<>("id", state.endIndex)));
        write(List.of(new Append("all", 1, record, null, 0, false)));
      }
    }

    void clean(long consumed) {
      state.consumed = consumed;
      state.trim(Long.MAX_VALUE);
      write(List.of());
    }

    LogStanding standing(long consumed) {
      return new LogStanding(state.identity, 0, consumed, 0, 0, Map.of(), true, Optional.empty());
    }

    /** The log on a node that has the turn, and has heard of no acknowledgement. */
    RemoteLog remote() {
      RemoteLog remote = new RemoteLog(log, spec, Runnable::run, () -> {}, failure -> {});
      remote.hear(standing(0));
      return remote;
    }

    Flow.Publisher<Received<Long>> publisher(RemoteLog remote) {
      return subscriber ->
          new Deliveries<>(() -> remote, CODEC, subscriber, jobEnd, ended -> {})
              .start("subscriber");
    }

    List<Long> deliverAll() {
      jobEnd.complete(null);
      Collector<Long> subscriber = Collector.on(publisher(remote()), 9, any -> true);
      assertThat(subscriber.ended).succeedsWithin(PATIENCE);
      return subscriber.received.stream().map(Received::value).toList();
    }

    private void write(List<Append> appends) {
      ledger.append(state.entryOf(appends, 1000).toBytes(), state.keepFrom);
    }
  }
}
