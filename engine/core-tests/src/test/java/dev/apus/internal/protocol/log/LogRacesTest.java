package dev.apus.internal.protocol.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.internal.model.log.Identified;
import dev.apus.internal.model.log.LogSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A reader makes several calls to the journal, and the writer may append or clean between any two.
 * These tests try each of those places in turn.
 */
class LogRacesTest {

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
        stream -> assertThat(new LogWriter(stream.log, stream.spec, 0, 1).endIndex()).isEqualTo(3));
  }

  @Test
  void aSubscriberGoesOnPastWhatAnotherNodeHasAcknowledged() {
    atEveryPlace(
        stream -> stream.clean(2),
        stream -> assertThat(stream.take(stream.subscribe(), 9)).isSorted().endsWith(2L));
  }

  @Test
  void anotherNodesAcknowledgementsAreNoCuttingOff() {
    options = options.cuttingOffAt(10);
    Stream stream = new Stream();
    Deliveries<Long> deliveries = stream.subscribe();
    assertThat(stream.take(deliveries, 1)).containsExactly(0L);
    stream.clean(2);
    stream.hear(2);
    assertThat(stream.take(deliveries, 1)).containsExactly(2L);
  }

  @Test
  void aLaterAcknowledgementCountsOnceAnotherNodeHasGivenTheEarlierOnes() {
    Stream stream = new Stream();
    Deliveries<Long> deliveries = stream.subscribe();
    assertThat(stream.take(deliveries, 9)).hasSize(3);
    deliveries.acknowledge(2);
    stream.hear(2);
    assertThat(deliveries.poll(0)).isNull();
    assertThat(deliveries.isAllAcknowledged()).isTrue();
  }

  @Test
  void aSubscriberIsToldOfACuttingOffThatItsNodeHasYetToHearOf() {
    options = options.cuttingOffAt(1);
    Stream stream = new Stream();
    Deliveries<Long> deliveries = stream.subscribe();
    assertThat(stream.take(deliveries, 1)).containsExactly(0L);
    deliveries.acknowledge(0);
    stream.clean(2);
    assertThatThrownBy(() -> stream.take(deliveries, 1)).hasMessageContaining("cut off");
  }

  @Test
  void aSubscriberNeverPassesOverWhatNobodyHasAcknowledged() {
    Stream stream = new Stream();
    stream.ledger.append(
        stream.writer.entryOf(List.of(), RecordOrigin.of(stream.spec), 1000).toBytes(), 3);
    assertThatThrownBy(() -> stream.take(stream.subscribe(), 1))
        .hasMessageContaining("does not have");
  }

  @Test
  void withoutAServerOnlyTheSubscriberOfAnEmbeddedEngineGoesOn() {
    for (boolean isAlone : List.of(true, false)) {
      Stream stream = new Stream();
      LogClient client =
          new LogClient(
              LogSpec.ofInbox("in", Codec.LONG), "node", isAlone, request -> {}, Runnable::run);
      client.receive(new LogResponse(1, 3, 0, 0, 0, 0, Map.of(), Optional.empty(), false));
      client.abandon(new ApusException("The disk is full."));
      Deliveries<Long> late = new Deliveries<>(new UnconnectedLog(stream.spec, stream.log, client));
      if (isAlone) {
        assertThat(stream.take(late, 9)).containsExactly(0L, 1L, 2L);
      } else {
        assertThatThrownBy(() -> stream.take(late, 9)).hasMessage("The disk is full.");
      }
    }
  }

  @Test
  void aReaderDoesNotGoOnInAnotherLogOfTheSameName() {
    Stream stream = new Stream();
    LogCursor cursor = LogCursor.fromFirstRetained(stream.log);
    assertThat(indexesOf(cursor)).hasSize(3);

    stream.writer =
        new LogWriter(new LogReader(new LiveLedger(List.of()), "", ""), stream.spec, 0, 3);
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
    final LogReader log = new LogReader(ledger, "job", "results");
    final LogSpec spec = LogSpec.ofSubscription("results", Codec.LONG, options);
    final UnconnectedLog node = new UnconnectedLog(spec, log);
    LogWriter writer = new LogWriter(log, spec, 0, 1);

    Stream() {
      write(List.of());
      append(3);
    }

    void append(int entries) {
      for (int i = 0; i < entries; i++) {
        byte[] record =
            Codec.BYTES.toBytes(CODEC.toBytes(new Identified<>("id", writer.endIndex())));
        write(List.of(new LogAppend("all", 1, record, null, 0, false)));
      }
    }

    void clean(long consumed) {
      writer.trim(consumed, Long.MAX_VALUE);
      write(List.of());
    }

    void hear(long consumed) {
      Optional<String> served = Optional.of(UnconnectedLog.NAME);
      node.client()
          .receive(
              new LogResponse(writer.identity(), 0, consumed, 0, 0, 0, Map.of(), served, false));
    }

    /** On a node that is served, and has heard of no acknowledgement. */
    Deliveries<Long> subscribe() {
      hear(0);
      return new Deliveries<>(node);
    }

    List<Long> take(Deliveries<Long> deliveries, int demand) {
      deliveries.request(demand);
      List<Long> values = new ArrayList<>();
      for (var next = deliveries.poll(0); next != null; next = deliveries.poll(0)) {
        values.add(next.record().value());
      }
      return values;
    }

    private void write(List<LogAppend> appends) {
      ledger.append(
          writer.entryOf(appends, RecordOrigin.of(spec), 1000).toBytes(), writer.keepFrom());
    }
  }
}
