package dev.apus.internal.log;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.state.Erased;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An inbox as its job reads it. Its log makes it a source that can be read again. */
public record InboxSource<T>(LogSpec spec, Supplier<LogHandle> writer)
    implements Source<T, LogPosition> {
  static final String PARTITION = "inbox";

  /** As a pipeline has it, before an engine has connected it. */
  public static <T> InboxSource<T> of(LogSpec spec) {
    return new InboxSource<>(
        spec,
        () -> {
          throw new IllegalStateException(spec.name() + " is not connected");
        });
  }

  @Override
  public Codec<T> codec() {
    return Erased.cast(spec.codec());
  }

  @Override
  public Codec<LogPosition> positionCodec() {
    return LogPosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return false;
  }

  @Override
  public List<String> partitions() {
    return List.of(PARTITION);
  }

  /** Each write nudges the source, so this only makes up for a nudge that was lost. */
  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(100);
  }

  @Override
  public SourceReader<T, LogPosition> open(String partition, @Nullable LogPosition position) {
    LogHandle own = writer.get();
    // A job's copy has a position in the original's log, and a source that was dropped left none.
    LogCursor cursor =
        position == null || position.identity() != own.identity()
            ? LogCursor.fromIndex(own.log(), own.consumed())
            : new LogCursor(own.log(), position, null);

    return new CursorReader<>(
        cursor, new ItemReader<>(own.log(), codec()), /* following= */ true, own::readUpTo);
  }

  @Override
  public void release(String partition, LogPosition position) {
    LogHandle own = writer.get();
    if (position.identity() == own.identity()) {
      own.consumeUpTo(position.index());
    }
  }
}
