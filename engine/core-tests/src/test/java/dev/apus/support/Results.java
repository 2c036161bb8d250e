package dev.apus.support;

import dev.apus.codec.Codec;
import dev.apus.connector.Mark;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Sinks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Stands for an outside system that takes each delivery once, and outlives every crash. */
public final class Results<T> {
  /** For a {@link MarkedSink}. */
  public final Map<String, Mark> marks = new ConcurrentHashMap<>();

  private final Codec<T> codec;
  private final Map<String, byte[]> deliveries = new HashMap<>();
  private final List<T> records = new ArrayList<>();

  public Results(Codec<T> codec) {
    this.codec = codec;
  }

  /** Unlike {@link Sinks#delivering} itself, it is fused where most sinks would be. */
  public Sink<T, ?> sink() {
    return fusible(Sinks.delivering(codec, this::take));
  }

  /** In the order of their arrival. */
  public synchronized List<T> records() {
    return List.copyOf(records);
  }

  public synchronized int size() {
    return records.size();
  }

  private synchronized void take(Sinks.Delivery<T> delivery) {
    byte[] content = Codec.listOf(codec).toBytes(delivery.records());
    byte[] earlier = deliveries.putIfAbsent(delivery.id(), content);
    if (earlier == null) {
      records.addAll(delivery.records());
    } else if (!Arrays.equals(earlier, content)) {
      throw new AssertionError("Delivery " + delivery.id() + " came again with other records");
    }
  }

  private static <T, S> Sink<T, S> fusible(Sink<T, S> inner) {
    return new Sink<>() {
      @Override
      public Codec<S> stagedCodec() {
        return inner.stagedCodec();
      }

      @Override
      public SinkWriter<T, S> open(SinkContext context) throws Exception {
        return inner.open(context);
      }
    };
  }
}
