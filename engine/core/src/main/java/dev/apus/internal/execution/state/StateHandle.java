package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.time.TimeDomain;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What all handles share: the way of a value into its slot and back, and its time to live. */
abstract class StateHandle<T> {
  private static final int SAMPLING_MASK = 1023;
  private static final int MAX_SCRATCH_BYTES = 256 << 10;

  /** Expiry may wait this share of the time to live, so that one pass removes many entries. */
  private static final int EXPIRY_PASSES = 4;

  final StateAccess access;
  final StateSlot slot;
  private final Codec<T> codec;
  private final boolean immutable;
  private final StateDescriptor.@Nullable Expiry timeToLive;
  private final long lifeMillis;
  private int writes;
  private @Nullable Digester digester;
  private Encoder encoded = new Encoder();

  /** The size of the map key that the next value goes under, which counts as part of its entry. */
  int keyBytes;

  StateHandle(StateAccess access, StateSlot slot) {
    this.access = access;
    this.slot = slot;
    codec = Unchecked.cast(slot.descriptor.codec());
    immutable = codec.isImmutable();
    timeToLive = slot.descriptor.timeToLive();
    lifeMillis = timeToLive == null ? 0 : timeToLive.duration().toMillis();
    if (timeToLive != null) {
      access.timers(TimerKind.expiryIn(timeToLive.domain()));
      access.watchExpiry(this);
    }
  }

  /** Of a list or a map, without what has expired. */
  public final int size() {
    if (!(access.get(slot) instanceof CollectionContent content)) {
      return 0;
    }
    return expires() ? content.liveAt(present(), this::expiryOf) : content.size();
  }

  public final boolean isEmpty() {
    return size() == 0;
  }

  public final void clear() {
    access.noteWrite(slot, 0);
    if (access.get(slot) != null) {
      access.replace(slot, null);
      releaseExpiry();
    }
  }

  /**
   * Cancels the key's expiry timer if nothing is left for it, since it alone would keep the key.
   */
  final void releaseExpiry() {
    if (timeToLive != null) {
      access.releaseExpiry(timeToLive.domain());
    }
  }

  final boolean awaitsExpiryIn(TimeDomain domain) {
    if (timeToLive == null || timeToLive.domain() != domain) {
      return false;
    }
    Object content = access.get(slot);
    return content instanceof CollectionContent entries ? entries.size() > 0 : content != null;
  }

  /** Removes the entries that are not live, and returns the others. */
  abstract Collection<Object> removeExpired();

  final void expireIn(TimeDomain domain) {
    if (timeToLive != null && timeToLive.domain() == domain) {
      long soonest = Times.plus(present(), lifeMillis / EXPIRY_PASSES);
      removeExpired().stream()
          .mapToLong(this::expiryOf)
          .min()
          .ifPresent(next -> expireBy(Math.max(next, soonest)));
    }
  }

  /** A user's value as its slot holds it. */
  final Object stored(@Nullable T value) {
    return stored(value, null);
  }

  /** The same, for a value that takes the place of another, whose life it must not shorten. */
  final Object stored(@Nullable T value, @Nullable Object replaced) {
    if (value == null) {
      throw refusedNull();
    }
    Object kept = slot.format.keepsBytes ? slot.format.kept(value, encode(value)) : object(value);
    return timeToLive == null ? kept : stamped(kept, replaced);
  }

  /** A user's value as a list's element. */
  final Object element(T value) {
    return timeToLive == null ? value : stamped(value, null);
  }

  /** Encodes what is being written, and digests it. The bytes last until the next write. */
  final Encoder encode(@Nullable T value) {
    Encoder out = emptyScratch();
    encodeOnto(out, value);
    return out;
  }

  /** Likewise, for some values in a row. */
  final Encoder encodeAll(Collection<? extends T> values) {
    Encoder out = emptyScratch();
    for (T value : values) {
      encodeOnto(out, value);
    }
    return out;
  }

  private Encoder emptyScratch() {
    encoded = encoded.size() > MAX_SCRATCH_BYTES ? new Encoder() : encoded;
    encoded.reset();
    return encoded;
  }

  private void encodeOnto(Encoder out, @Nullable T value) {
    if (value == null) {
      throw refusedNull();
    }
    int start = out.size();
    try {
      slot.format.encode(value, out);
    } catch (RuntimeException e) {
      throw slot.unencodable(e);
    }
    int length = out.size() - start;
    slot.observe((long) keyBytes + length);
    if (access.digestsValues() && digester().hasStableBytes) {
      access.noteWrite(slot, digester().termOfBytes(out.array(), start, length, 0));
    }
  }

  /** A value that stays an object is encoded only where something needs that. */
  private T object(T value) {
    if (access.provesEncodable()) {
      encode(value);
    } else if ((writes++ & SAMPLING_MASK) == 0) {
      sample(value);
    }
    if (access.digestsValues()) {
      access.noteWrite(slot, digester().termsOf(value, 0));
      if (digester().takeHasMetUnstorable()) {
        access.noteUnstorable();
      }
    }
    return copy(value);
  }

  private Digester digester() {
    if (digester == null) {
      digester =
          new Digester(slot.descriptor.codec(), /* meetsBytes= */ false, /* isOrdered= */ false);
    }
    return digester;
  }

  /** What a slot holds, as a user may have it. */
  final T loaded(Object stored) {
    return copy(Unchecked.<T>cast(slot.format.valueOf(stored)));
  }

  final T copy(T value) {
    return immutable ? value : codec.copy(value);
  }

  final boolean expires() {
    return timeToLive != null;
  }

  final boolean isLive(Object stored) {
    return timeToLive == null || present() < expiryOf(stored);
  }

  final boolean isRefreshedByReads() {
    return timeToLive != null
        && timeToLive.isRefreshedByReads()
        && access.mode() != StateAccess.Mode.READ;
  }

  final Object refreshed(Object stored) {
    return stamped(((Timestamped) stored).value(), stored);
  }

  public final NullPointerException refusedNull() {
    return slot.refusedNull();
  }

  private Timestamped stamped(Object value, @Nullable Object replaced) {
    long time = isInEventTime() ? access.eventTime() : access.now();
    Timestamped stamped =
        new Timestamped(
            replaced instanceof Timestamped old ? Math.max(old.time(), time) : time, value);
    expireBy(expiryOf(stamped));
    return stamped;
  }

  private void expireBy(long time) {
    access.timers(TimerKind.expiryIn(requireNonNull(timeToLive).domain())).keepEarliest(time);
  }

  final long expiryOf(Object stored) {
    return Times.plus(((Timestamped) stored).time(), lifeMillis);
  }

  final long present() {
    return isInEventTime() ? access.eventClock() : access.now();
  }

  private boolean isInEventTime() {
    return requireNonNull(timeToLive).domain() == TimeDomain.EVENT_TIME;
  }

  private void sample(T value) {
    try {
      slot.observe((long) keyBytes + codec.toBytes(value).length);
    } catch (CodecException unencodable) {
      // The commit reports it. A call must not fail just because it was the one sampled.
      slot.observe(0);
    }
  }
}
