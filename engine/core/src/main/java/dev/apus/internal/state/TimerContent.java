package dev.apus.internal.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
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

  private final NavigableSet<Long> times = new TreeSet<>();

  /** Times whose presence differs from what the ledger has. */
  private @Nullable Set<Long> changed;

  private boolean isNew = true;

  TimerContent(Cell cell) {
    this.cell = cell;
  }

  public long earliest() {
    return times.first();
  }

  public void clear() {
    times.clear();
  }

  boolean contains(long time) {
    return times.contains(time);
  }

  /** Sets the timer if it is not there, and cancels it if it is. */
  void toggle(long time) {
    flip(times, time);
    if (!isNew) {
      if (changed == null) {
        changed = new TreeSet<>();
      }
      flip(changed, time);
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
    write(changed == null ? Set.of() : changed, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      long time = in.readLong();
      if (in.readBoolean()) {
        times.add(time);
      } else {
        times.remove(time);
      }
    }
  }

  @Override
  public void markWritten() {
    isNew = false;
    changed = null;
  }

  private void write(Set<Long> which, Encoder out) {
    out.writeCount(which.size());
    for (long time : which) {
      out.writeLong(time);
      out.writeBoolean(times.contains(time));
    }
  }

  private static void flip(Set<Long> set, long time) {
    if (!set.add(time)) {
      set.remove(time);
    }
  }
}
