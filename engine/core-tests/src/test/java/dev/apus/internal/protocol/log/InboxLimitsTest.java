package dev.apus.internal.protocol.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.codec.Codec;
import dev.apus.internal.drivers.log.LogInbox;
import dev.apus.internal.model.log.LogSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InboxLimitsTest {
  private static final LogSpec SPEC =
      LogSpec.of("in", LogSpec.Kind.INBOX, Codec.BYTES, Duration.ZERO);

  private final LogReader log = new LogReader(new LiveLedger(List.of()), "job", "in");

  /** Its writer's node is never reached, so all that is sent goes on waiting. */
  private final Inbox<byte[]> inbox =
      new LogInbox<>(new UnconnectedLog(SPEC, log), Codec.BYTES, Optional::empty);

  @Test
  void aSendIsRefusedWhile32MebibytesWait() {
    byte[] mebibyte = new byte[1 << 20];
    // The first is under way, and the others wait behind it.
    for (int i = 0; i < 1 + 32; i++) {
      assertThat(inbox.send(mebibyte)).isNotDone();
    }
    assertRefused(inbox.send(new byte[1]), "has no room", "Wait for earlier sends");
  }

  @Test
  void aProducersIdHasUpTo200Characters() {
    assertThat(inbox.send(new byte[1], "p".repeat(200), 1)).isNotDone();
    assertRefused(inbox.send(new byte[1], "p".repeat(201), 1), "1 to 200 characters");
  }

  @Test
  void the10000ProducersThatWereHeardLastAreRemembered() {
    LogWriter state = new LogWriter(log, SPEC, 0, 1);
    IntStream.rangeClosed(0, 10_000).forEach(producer -> state.admit(from("p" + producer, 1)));
    assertThat(state.admit(from("p1", 1))).as("a repeat is new").isFalse();
    assertThatThrownBy(() -> state.admit(from("p0", 2)))
        .hasMessageContainingAll("cannot tell", "Send nothing again", "new id");
  }

  private static LogAppend from(String producer, long number) {
    return new LogAppend("inbox", 1, new byte[1], producer, number, true);
  }

  private static void assertRefused(CompletionStage<Void> send, String... parts) {
    assertThat(send).isCompletedExceptionally();
    assertThatThrownBy(send.toCompletableFuture()::join)
        .hasCauseInstanceOf(ApusException.class)
        .hasMessageContainingAll(parts);
  }
}
