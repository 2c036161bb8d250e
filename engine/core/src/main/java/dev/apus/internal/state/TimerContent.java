package dev.apus.internal.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One key's timers of one kind. The subtask's queue holds this, by its earliest time. */
public final class TimerContent implements Collected {
  public static final int NOT_QUEUED = -1;

  /** This, its cell and its place in the queue. */
  private static final int OWN_BYTES = 96;

  public final Cell cell;

  /** Where the queue holds this and by which time. A call's changes reach it when the run ends. */
  public int queueIndex = NOT_QUEUED;

  public long queuedAt;

  private final SortedTimes times = new SortedTimes();

  /** What differs from the ledger. Kept apart, each of the two grows at its end. */
  private @Nullable SortedTimes added;

  private @Nullable SortedTimes removed;

  private boolean isNew = true;

  TimerContent(Cell cell) {
    this.cell = cell.copy();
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
    if (isNew) {
      return;
    }
    boolean isSet = times.contains(time);
    if (isSet
        ? removed == null || !removed.contains(time)
        : added != null && added.contains(time)) {
      added = added == null ? new SortedTimes() : added;
      added.toggle(time);
    } else {
      removed = removed == null ? new SortedTimes() : removed;
      removed.toggle(time);
    }
  }

  @Override
  public int size() {
    return times.size();
  }

  @Override
  public long weigh(long entryWeight) {
    return OWN_BYTES + size() * entryWeight;
  }

  @Override
  public boolean isNew() {
    return isNew;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(times.size());
    write(times, true, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount((removed == null ? 0 : removed.size()) + (added == null ? 0 : added.size()));
    write(removed, false, out);
    write(added, true, out);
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
    added = null;
    removed = null;
  }

  private static void write(@Nullable SortedTimes which, boolean areSet, Encoder out) {
    for (int i = 0; which != null && i < which.size(); i++) {
      out.writeLong(which.get(i));
      out.writeBoolean(areSet);
    }
  }
}
