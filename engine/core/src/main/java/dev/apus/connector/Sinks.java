package dev.apus.connector;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import java.util.List;

/** Sinks that need no other system. */
public final class Sinks {
  private Sinks() {}

  /** Drops its records. The job's status still counts them. */
  public static <T> Sink<T, Boolean> discarding() {
    return new Sink<>() {
      @Override
      public Codec<Boolean> stagedCodec() {
        return Codec.BOOLEAN;
      }

      @Override
      public void clear(SinkContext context) {}

      @Override
      public SinkWriter<T, Boolean> open(SinkContext context) {
        return new SinkWriter<>() {
          @Override
          public void write(T record) {}

          @Override
          public Boolean prepare(long epoch) {
            return true;
          }

          @Override
          public void publish(Boolean staged) {}
        };
      }
    };
  }

  /**
   * Keeps each epoch's records in the journal, and hands them to the application once committed.
   * Subtasks call the handler concurrently. After a crash a delivery may come again, with the same
   * id and records.
   */
  public static <T> Sink<T, ?> delivering(Codec<T> codec, Handler<Delivery<T>> handler) {
    return new DeliveringSink<>(codec, handler);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> Sink<T, ?> delivering(Class<T> type, Handler<Delivery<T>> handler) {
    return delivering(Codec.of(type), handler);
  }

  /** The records of one committed epoch of one subtask. */
  public record Delivery<T>(String id, List<T> records) {}
}
