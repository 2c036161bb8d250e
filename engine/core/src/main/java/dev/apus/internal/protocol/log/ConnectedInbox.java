package dev.apus.internal.protocol.log;

import dev.apus.codec.Schema;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.model.log.LogSpec;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An inbox as its job reads it. */
final class ConnectedInbox<T> extends InboxSource<T> {
  private final Supplier<LogHandle> handle;
  private final Optional<String> build;
  private final Map<ByteBuffer, Boolean> readsWhole = new ConcurrentHashMap<>();

  /** The digest is that of this node's build. */
  ConnectedInbox(LogSpec spec, String digest, Supplier<LogHandle> handle) {
    super(spec);
    build = Optional.of(digest);

    this.handle = handle;
  }

  @Override
  public SourceReader<T, LogPosition> open(String partition, @Nullable LogPosition position)
      throws InterruptedException {
    LogHandle log = handle.get();
    // The log is there to be read only once it has an identity.
    log.awaitIdentity();
    // A job's copy has a position in the original's log, and a source that was dropped left none.
    LogCursor cursor =
        position == null || !isOwn(position, log)
            ? LogCursor.fromIndex(log.reader(), log.get(LogClient::consumed))
            : new LogCursor(log.reader(), position, null);
    return new CursorReader<>(
        cursor,
        new LogRecordDecoder<>(log.reader(), codec()),
        /* following= */ true,
        item -> mayRead(item, log),
        index -> log.run(client -> client.readUpTo(index)));
  }

  @Override
  public void release(String partition, LogPosition position) throws InterruptedException {
    LogHandle log = handle.get();
    if (isOwn(position, log)) {
      log.run(client -> client.consumeUpTo(position.index()));
    }
  }

  private static boolean isOwn(LogPosition position, LogHandle log) throws InterruptedException {
    return position.identity() == log.awaitIdentity() || log.reader().continues(position);
  }

  /**
   * It stops before a record of the next build that it would cut short, until that has taken over.
   */
  private boolean mayRead(LogCursor.Item item, LogHandle log) {
    boolean isAhead =
        item.origin().aheadOf().equals(build)
            && !readsWhole.computeIfAbsent(
                ByteBuffer.wrap(item.origin().schema()),
                unused ->
                    Evolution.keepsAll(
                        Schema.CODEC.fromBytes(item.origin().schema()), codec().schema()));
    if (isAhead) {
      log.run(client -> client.noteHeldAt(item.index()));
    }
    return !isAhead;
  }
}
