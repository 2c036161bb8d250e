package dev.apus.testkit;

import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.LogAppend;
import dev.apus.internal.protocol.log.LogHandle;
import dev.apus.internal.simulation.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows of a {@link MemorySource} through a real inbox. Unlike an application's inbox it
 * has no limits, can end, and can hold a row that is unreadable.
 */
final class InboxFeed {

  private static final long RETRY_MILLIS = 100;
  private static final Codec<MemorySource.Row> ROWS = Codec.ofRecord(MemorySource.Row.class);

  private final MemorySource source;
  private int accepted;
  private boolean isSending;

  /** Rows that were added together are read together, so they show once all are in the inbox. */
  private int visible;

  InboxFeed(MemorySource source) {
    this.source = source;
  }

  Source<Object, Object> unconnected() {
    SubscriptionOptions unbounded = SubscriptionOptions.defaults().slowingTheJobAt(Long.MAX_VALUE);
    return Unchecked.cast(
        new InboxSource<>(
            new LogSpec(source.name, LogSpec.Kind.INBOX, ROWS, Optional.empty(), unbounded)));
  }

  /** Sends the rows that are new, and again those whose node has died. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes failures too.
  void send(Simulation simulation) {
    List<MemorySource.Row> rows = source.rowsOf(0);
    if (isSending || accepted == rows.size()) {
      visible = isSending ? visible : accepted;
      simulation.wakeSource(source.name);
      return;
    }
    isSending = true;
    LogHandle log = simulation.handleOf(source.name).orElse(null);
    if (log == null) {
      sendAfter(RETRY_MILLIS, simulation);
      return;
    }
    int sent = rows.size();
    CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    for (int i = accepted; i < sent; i++) {
      byte[] row = Codec.BYTES.toBytes(ROWS.toBytes(rows.get(i)));
      LogAppend append =
          new LogAppend(InboxSource.PARTITION, 1, row, "test", i + 1, /* isGapless= */ true);
      last = log.get(client -> client.append(append));
    }
    last.whenComplete(
        (done, failure) -> {
          accepted = failure == null ? sent : accepted;
          sendAfter(0, simulation);
        });
  }

  /** The job's source, given the connected inbox. */
  Source<Object, Object> reading(Source<Object, Object> connected) {

    Source<MemorySource.Row, LogPosition> inbox = Unchecked.cast(connected);
    return Unchecked.cast(
        new Source<Object, LogPosition>() {
          @Override
          public Codec<Object> codec() {
            return source.codec();
          }

          @Override
          public Codec<LogPosition> positionCodec() {
            return inbox.positionCodec();
          }

          @Override
          public boolean isBounded() {
            return true;
          }

          @Override
          public Duration pollInterval() {
            return source.pollInterval();
          }

          @Override
          public List<String> partitions() {
            return source.partitions();
          }

          @Override
          public SourceReader<Object, LogPosition> open(String name, @Nullable LogPosition position)
              throws Exception {
            return new Reader(inbox.open(InboxSource.PARTITION, position));
          }

          @Override
          public void release(String name, LogPosition position) throws Exception {
            inbox.release(InboxSource.PARTITION, position);
          }
        });
  }

  private void sendAfter(long millis, Simulation simulation) {
    simulation.after(
        millis,
        () -> {
          isSending = false;
          send(simulation);
        });
  }

  private final class Reader implements SourceReader<Object, LogPosition> {
    private final SourceReader<MemorySource.Row, LogPosition> rows;

    Reader(SourceReader<MemorySource.Row, LogPosition> rows) {
      this.rows = rows;
    }

    @Override
    public Status read(SourceOutput<Object> out) throws Exception {
      rows.read(
          new SourceOutput<>() {
            @Override
            public boolean wantsMore() {
              return position().index() < visible && out.wantsMore();
            }

            @Override
            public void emit(MemorySource.Row row, long offset) {
              source.give(row, offset, out);
            }

            @Override
            public void reject(long offset, String reason, String text) {
              out.reject(offset, reason, text);
            }
          });
      if (position().index() < visible) {
        return Status.MORE;
      }
      return source.hasEnded() && visible == source.rowsOf(0).size()
          ? Status.END
          : Status.CAUGHT_UP;
    }

    @Override
    public LogPosition position() {
      return rows.position();
    }
  }
}
