package dev.apus.internal.model.log;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.Unchecked;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An inbox as a pipeline has it. An engine connects it to its log, which can be read again. */
public class InboxSource<T> implements Source<T, LogPosition> {
  public static final String PARTITION = "inbox";

  private final LogSpec spec;

  public InboxSource(LogSpec spec) {
    this.spec = spec;
  }

  public final LogSpec spec() {
    return spec;
  }

  @Override
  public final Codec<T> codec() {
    return Unchecked.cast(spec.codec());
  }

  @Override
  public final Codec<LogPosition> positionCodec() {
    return LogPosition.CODEC;
  }

  @Override
  public final boolean isBounded() {
    return false;
  }

  @Override
  public final List<String> partitions() {
    return List.of(PARTITION);
  }

  /** A backup holds the records that it has yet to read. */
  @Override
  public final boolean keepsWhatIsReleased() {
    return true;
  }

  /** Each write wakes the source, so this only makes up for a message that was lost. */
  @Override
  public final Duration pollInterval() {
    return Duration.ofMillis(100);
  }

  @Override
  public SourceReader<T, LogPosition> open(String partition, @Nullable LogPosition position)
      throws InterruptedException {
    throw new IllegalStateException(spec.name() + " is not connected");
  }
}
