package dev.apus.internal.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One key's timers of one kind. The subtask's queue holds this, by its earliest time. */
public final class TimerContent implements Collected {
  public static final int NOT_QUEUED = -1;

  public final Cell cell;

  /** Where the queue holds this and by which time. A call's changes reach it when the run ends. */
  public int queueIndex = NOT_QUEUED;

  public long queuedAt;

  private final SortedTimes times = new SortedTimes();

  /** Times whose presence differs from what the ledger has. */
  private @Nullable SortedTimes changed;

  private boolean isNew = true;

  TimerContent(Cell cell) {
    this.cell = cell;
  }

  public long earliest() {
    return times.get(0);
  }

  public void clear() {
    times.clear();
  }

  boolean contains(long time) {
    return times.contains(time);
  }

  /** Sets the timer if it is not there, and cancels it if it is. */
  void toggle(long time) {
    times.toggle(time);
    if (!isNew) {
      if (changed == null) {
        changed = new SortedTimes();
      }
      changed.toggle(time);
    }
  }

  @Override
  public int size() {
    return times.size();
  }

  @Override
  public boolean isNew() {
    return isNew;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    write(times, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    write(changed == null ? new SortedTimes() : changed, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      long time = in.readLong();
      if (in.readBoolean() != times.contains(time)) {
        times.toggle(time);
      }
    }
  }

  @Override
  public void markWritten() {
    isNew = false;
    changed = null;
  }

  private void write(SortedTimes which, Encoder out) {
    out.writeCount(which.size());
    for (int i = 0; i < which.size(); i++) {
      out.writeLong(which.get(i));
      out.writeBoolean(times.contains(which.get(i)));
    }
  }
}
