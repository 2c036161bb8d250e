package dev.apus.internal.execution.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The content of a slot that has many entries, and knows which of them its ledger lacks. */
public sealed interface CollectionContent
    permits ListContent, MapContent, TimerContent, TimelineContent {
  int size();

  /** How many entries have not expired by a time. */
  default int liveAt(long time, ToLongFunction<Object> expiryOf) {
    return size();
  }

  /** About how much heap this takes, given that of an entry as an object. */
  default long weigh(long entryWeight) {
    return size() * entryWeight;
  }

  /** Whether the ledger has none of it, or something else in its place. */
  boolean isNew();

  void writeAll(BiConsumer<Object, Encoder> values, Encoder out);

  void writeChanges(BiConsumer<Object, Encoder> values, Encoder out);

  /** Applies what either way of writing wrote, to an empty instance in the first case. */
  void read(Function<Decoder, Object> values, Decoder in);

  /** Notes that the ledger now has all of it. */
  void markWritten();

  static CollectionContent empty(StateSlot slot) {
    return switch (slot.shape) {
      case LIST -> new ListContent(slot, List.of());
      case MAP -> new MapContent();
      case TIMERS -> new TimerContent();
      case TIMELINE -> new TimelineContent(slot);
      case VALUE -> throw new IllegalArgumentException("A value has no entries");
    };
  }
}
