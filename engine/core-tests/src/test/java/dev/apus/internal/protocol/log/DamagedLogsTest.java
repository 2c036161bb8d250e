package dev.apus.internal.protocol.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.codec.Samples;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.support.DamagedBytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The entries of inboxes, subscriptions and journaled streams, on damaged bytes. */
class DamagedLogsTest {
  private static final Codec<Samples.Meter> METERS = Codec.ofRecord(Samples.Meter.class);
  private static final byte[] RECORDS =
      framed(new Samples.Meter("a", 1), new Samples.Meter("é", -2));
  private static final LogSpec SPEC =
      LogSpec.of("log", LogSpec.Kind.INBOX, METERS, Duration.ofDays(1));

  @Test
  void anyEntryOfALogThatIsReadReplayedAndContinued() {
    List<byte[]> sound = entries("p");
    for (int place = 0; place < sound.size(); place++) {
      int damaged = place;
      DamagedBytes.feed(
          sound.get(place),
          ApusException.class,
          bytes -> {
            List<byte[]> entries = new ArrayList<>(sound);
            entries.set(damaged, bytes);
            LogReader log = logOf(entries);
            readAll(log);
            new ReplaySource<>(log, METERS, null, false).partitions();
            new LogWriter(log, SPEC, 0, 77).trim(0, Long.MAX_VALUE);
          });
    }
  }

  @Test
  void aPartitionWithAnEmptyNameIsReplayed() {
    LogReader log = logOf(entries(""));
    assertThat(readAll(log)).hasSize(4);
    assertThat(new ReplaySource<>(log, METERS, null, false).partitions()).containsExactly("", "q");
  }

  @Test
  void whatASinkHasStagedForALog() {
    Codec<LogSink.Staged> codec = new LogSink<>(SPEC, false).stagedCodec();
    byte[] sound =
        codec.toBytes(new LogSink.Staged("writer", 3, List.of(new LogSink.Part("p", 2, RECORDS))));
    DamagedBytes.feed(sound, CodecException.class, codec::fromBytes);
  }

  private static List<Samples.Meter> readAll(LogReader log) {
    List<Samples.Meter> all = new ArrayList<>();
    LogCursor cursor = LogCursor.fromFirstRetained(log);
    LogRecordDecoder<Samples.Meter> reader = new LogRecordDecoder<>(log, METERS);
    for (LogCursor.Item item = cursor.next(); item != null; item = cursor.next()) {
      all.add(reader.read(item));
    }
    return all;
  }

  private static List<byte[]> entries(String firstPartition) {
    LogWriter state = new LogWriter(logOf(List.of()), SPEC, 0, 77);
    return Stream.of(
            List.<LogAppend>of(),
            List.of(new LogAppend(firstPartition, 2, RECORDS, "producer", 1, true)),
            List.of(new LogAppend("q", 2, RECORDS, null, 0, true)))
        .map(appends -> state.entryOf(appends, RecordOrigin.of(SPEC), 1000).toBytes())
        .toList();
  }

  private static byte[] framed(Samples.Meter... meters) {
    Encoder out = new Encoder();
    Stream.of(meters).map(METERS::toBytes).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static LogReader logOf(List<byte[]> entries) {
    return new LogReader(new LiveLedger(entries), "job", "log");
  }
}
