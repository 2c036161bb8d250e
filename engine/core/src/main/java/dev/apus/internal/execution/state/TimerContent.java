package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One key's timers of one kind. Most keys have just a few, which are written whole each time. */
public final class TimerContent extends SortedTimes implements CollectionContent {
  private static final int FEW = 4;

  /** The key's entry in the subtask's queue. */
  private static final int QUEUED_BYTES = 32;

  /** What differs from the ledger, unless all are to be written. Apart, each grows at its end. */
  private @Nullable Changes changes;

  private record Changes(SortedTimes added, SortedTimes removed) {}

  TimerContent() {
    super(0);
  }

  public long earliest() {
    return get(0);
  }

  /** Sets the timer if it is not there, and cancels it if it is. */
  void toggle(long time) {
    boolean isSet = !remove(time);
    if (isSet) {
      add(time);
    }
    if (changes != null && !(isSet ? changes.removed : changes.added).remove(time)) {
      (isSet ? changes.added : changes.removed).add(time);
    }
  }

  @Override
  public long weigh(long entryWeight) {
    return QUEUED_BYTES
        + ownBytes()
        + (changes == null ? 0 : changes.added.ownBytes() + changes.removed.ownBytes());
  }

  @Override
  public boolean isNew() {
    return changes == null;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(size());
    write(this, true, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    Changes known = requireNonNull(changes);
    out.writeCount(known.removed.size() + known.added.size());
    write(known.removed, false, out);
    write(known.added, true, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      long time = in.readLong();
      if (in.readBoolean()) {
        add(time);
      } else {
        remove(time);
      }
    }
  }

  @Override
  public void markWritten() {
    changes = size() <= FEW ? null : new Changes(new SortedTimes(0), new SortedTimes(0));
  }

  private static void write(SortedTimes which, boolean areSet, Encoder out) {
    for (int i = 0; i < which.size(); i++) {
      out.writeLong(which.get(i));
      out.writeBoolean(areSet);
    }
  }
}
