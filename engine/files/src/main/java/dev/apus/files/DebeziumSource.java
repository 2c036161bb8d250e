package dev.apus.files;

import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Files of {@link Debezium}'s events. A line that is no event is rejected. Each file is a
 * partition, so all the events of one key belong in one file. Instances are immutable.
 */
public final class DebeziumSource<K extends Record, R extends Record>
    extends FileSource<KeyValue<K, Optional<R>>> {
  private final Debezium<K, R> events;

  DebeziumSource(Debezium<K, R> events, ReadOptions options) {
    super(options);
    this.events = events;
  }

  /** See {@link CsvSource#following}. */
  public DebeziumSource<K, R> following() {
    return with(ReadOptions::follow);
  }

  /** See {@link CsvSource#matching}. */
  public DebeziumSource<K, R> matching(String glob) {
    return with(changed -> changed.setInput(new SourcePath(options.input.path, glob)));
  }

  @Override
  public Codec<KeyValue<K, Optional<R>>> codec() {
    return events.codec();
  }

  @Override
  DebeziumSource<K, R> with(Consumer<ReadOptions> change) {
    return new DebeziumSource<>(events, options.with(change));
  }

  @Override
  @Nullable RecordCursor<KeyValue<K, Optional<R>>> cursor(OpenRequest opening) throws IOException {
    return JsonRecords.lines(opening, events::parseEvent);
  }
}
