package dev.apus.backup;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A mirror whose destination is a map, which outlives its jobs. */
final class MapMirror implements Sink<Change<String, String>, List<Change<String, String>>> {
  final Map<String, String> rows = new ConcurrentHashMap<>();
  final AtomicInteger clearings = new AtomicInteger();

  @Override
  public Codec<List<Change<String, String>>> stagedCodec() {
    return Codec.listOf(Change.codec(Codec.STRING, Codec.STRING));
  }

  @Override
  public void clear(SinkContext context) {
    rows.clear();
    clearings.incrementAndGet();
  }

  @Override
  public SinkWriter<Change<String, String>, List<Change<String, String>>> open(
      SinkContext context) {
    return new SinkWriter<>() {
      private final List<Change<String, String>> open = new ArrayList<>();

      @Override
      public void write(Change<String, String> change) {
        open.add(change);
      }

      @Override
      public List<Change<String, String>> prepare(long epoch) {
        List<Change<String, String>> staged = List.copyOf(open);
        open.clear();
        return staged;
      }

      @Override
      public void publish(List<Change<String, String>> staged) {
        staged.forEach(
            change -> rows.compute(change.key(), (key, old) -> change.after().orElse(null)));
      }
    };
  }
}
