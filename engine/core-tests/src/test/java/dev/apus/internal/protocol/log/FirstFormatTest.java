package dev.apus.internal.protocol.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.model.log.LogSpec;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Inboxes in format 1, which has no terms. Each has read the record 7, number 1 of "p". */
class FirstFormatTest {
  private static final LogSpec UNSTATED = LogSpec.ofInbox("in", Codec.INT);

  private static final LogReader RETAINED =
      logOf(
          "01d997dc85cabe86fb64c0dc97d8d96800000201000000050103696e740000000000",
          "01d997dc85cabe86fb64a0de97d8d9680000020005696e626f78050103696e7400000202010e01017002",
          "01d997dc85cabe86fb6490e497d8d9680002020000050103696e740002000000");

  private static final LogReader NOT_RETAINED =
      logOf(
          "01cad688e08dca93b91eeee397d8d968eee397d8d968020201010170020105696e626f780200050103696e740002000000");

  @Test
  void itsRecordsAndProducersAreRead() {
    LogCursor.Item item = LogCursor.fromIndex(RETAINED, 0).next();

    assertThat(new LogRecordDecoder<>(RETAINED, Codec.INT).read(item)).isEqualTo(7);
    assertThat(List.of(RETAINED, NOT_RETAINED))
        .map(log -> LogSummary.of(log).lastNumberOf("p"))
        .containsExactly(1L, 1L);
  }

  @Test
  void oneThatRetainsRecordsMustBeToldForHowLong() {
    LogSpec stated = LogSpec.of("in", LogSpec.Kind.INBOX, Codec.INT, Duration.ZERO);

    assertThatThrownBy(() -> LogCompatibility.checkKept(RETAINED, UNSTATED, true))
        .hasMessageContainingAll("retains records", "Duration.ZERO");
    assertThatCode(() -> LogCompatibility.checkKept(RETAINED, stated, true))
        .doesNotThrowAnyException();
    assertThatCode(() -> LogCompatibility.checkKept(NOT_RETAINED, UNSTATED, true))
        .doesNotThrowAnyException();
  }

  private static LogReader logOf(String... entries) {
    return new LogReader(
        new LiveLedger(Stream.of(entries).map(HexFormat.of()::parseHex).toList()), "job", "in");
  }
}
