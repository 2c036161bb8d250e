package dev.apus.jdbc;

import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens writers without an engine, and closes them after the test. */
final class Writers implements AfterEachCallback {
  private record Context(
      String job,
      String jobId,
      String step,
      int generation,
      int subtask,
      int parallelism,
      long claim,
      String id,
      Optional<Position> position)
      implements SinkContext {}

  private final List<SinkWriter<?, ?>> opened = new ArrayList<>();

  <T> SinkWriter<T, byte[]> open(JdbcSink<T> sink) {
    return open(sink, 1, 0);
  }

  <T> SinkWriter<T, byte[]> open(JdbcSink<T> sink, int generation, int subtask) {
    SinkWriter<T, byte[]> writer =
        sink.open(
            new Context("job", "id", "table", generation, subtask, 1, 1, "", Optional.empty()));
    opened.add(writer);
    return writer;
  }

  static void clear(JdbcSink<?> sink) throws InterruptedException {
    sink.clear(new Context("job", "id", "table", 1, 0, 1, 1, "", Optional.empty()));
  }

  static <T> byte[] prepare(SinkWriter<T, byte[]> writer, long epoch, List<T> records)
      throws Exception {
    for (T record : records) {
      writer.write(record);
    }
    return writer.prepare(epoch);
  }

  static <T> void commit(SinkWriter<T, byte[]> writer, long epoch, List<T> records)
      throws Exception {
    writer.publish(prepare(writer, epoch, records));
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    for (SinkWriter<?, ?> writer : opened) {
      writer.close();
    }
  }
}
