package dev.apus.function;

import dev.apus.SwiftMap;
import java.time.Instant;
import java.util.List;

/** Where a step's results go. Null is refused, and a mutable value is copied. */
public interface Output<T> {
  /** Emits a result of the current record, timer or visit, with its event time. */
  void emit(T value);

  /** Emits a result with an event time of its own, which is late if it is behind the watermark. */
  void emitAt(long eventTime, T value);

  default void emitAt(Instant eventTime, T value) {
    emitAt(eventTime.toEpochMilli(), value);
  }

  /** Emits a result of one record of the current batch. */
  void emitFrom(Message<?> parent, T value);

  /**
   * Emits a result of several records of the current batch. Its time is their earliest, and it is
   * late if any is. A Swift map needs {@link SwiftMap#allowBatchingWithRelaxedGuarantees} for this.
   */
  void emitFrom(List<? extends Message<?>> parents, T value);
}
