package dev.apus.internal.protocol.log;

import dev.apus.connector.SourceReader;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.model.log.LogSpec;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An inbox as its job reads it. */
final class ConnectedInbox<T> extends InboxSource<T> {
  private final Supplier<LogHandle> handle;

  ConnectedInbox(LogSpec spec, Supplier<LogHandle> handle) {
    super(spec);
    this.handle = handle;
  }

  @Override
  public SourceReader<T, LogPosition> open(String partition, @Nullable LogPosition position)
      throws InterruptedException {
    LogHandle log = handle.get();
    long identity = log.awaitIdentity();
    // A job's copy has a position in the original's log, and a source that was dropped left none.
    LogCursor cursor =
        position == null || position.identity() != identity
            ? LogCursor.fromIndex(log.reader(), log.get(LogClient::consumed))
            : new LogCursor(log.reader(), position, null);
    return new CursorReader<>(
        cursor,
        new LogRecordDecoder<>(log.reader(), codec()),
        /* following= */ true,
        index -> log.run(client -> client.readUpTo(index)));
  }

  @Override
  public void release(String partition, LogPosition position) throws InterruptedException {
    LogHandle log = handle.get();
    if (position.identity() == log.awaitIdentity()) {
      log.run(client -> client.consumeUpTo(position.index()));
    }
  }
}
