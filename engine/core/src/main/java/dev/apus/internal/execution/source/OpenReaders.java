package dev.apus.internal.execution.source;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open readers of a source subtask, each known by where it stands. Reading on and reading again
 * then each find their own, and a compressed file is not opened anew for every read.
 */
final class OpenReaders {
  private static final Logger LOG = LoggerFactory.getLogger(OpenReaders.class);
  static final int MAX_OPEN = 64;

  private record ReaderKey(String partition, Optional<ByteBuffer> position) {}

  private final Source<Object, Object> source;
  private final Map<ReaderKey, SourceReader<Object, Object>> open = new LinkedHashMap<>();

  OpenReaders(Source<Object, Object> source) {
    this.source = source;
  }

  /** The caller parks or closes what it gets. */
  SourceReader<Object, Object> take(String partition, Optional<byte[]> position) throws Exception {
    SourceReader<Object, Object> reader =
        open.remove(new ReaderKey(partition, position.map(ByteBuffer::wrap)));
    return reader != null
        ? reader
        : source.open(partition, position.map(source.positionCodec()::fromBytes).orElse(null));
  }

  void park(String partition, Optional<byte[]> position, SourceReader<Object, Object> reader) {
    SourceReader<Object, Object> twin =
        open.put(new ReaderKey(partition, position.map(ByteBuffer::wrap)), reader);
    if (twin != null) {
      close(twin);
    }
    if (open.size() > MAX_OPEN) {
      close(requireNonNull(open.remove(open.keySet().iterator().next())));
    }
  }

  void closeAllOf(String partition) {
    open.keySet().stream()
        .filter(place -> place.partition.equals(partition))
        .toList()
        .forEach(place -> close(requireNonNull(open.remove(place))));
  }

  void closeAll() {
    open.values().forEach(OpenReaders::close);
    open.clear();
  }

  static void close(SourceReader<Object, Object> reader) {
    try {
      reader.close();
    } catch (Exception e) {
      LOG.warn("A source's reader could not be closed: {}", e.toString());
    }
  }
}
