package dev.apus.internal.execution.state;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.contracts.state.SortedKeys;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.state.MapState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** See {@link MapState}. */
final class MapHandle<K, V> extends StateHandle<V> implements OrderedMap<K, V> {
  private static final SortedEntries NONE = new SortedEntries();
  private static final byte[] LEAST_KEY = {};

  private final Codec<K> keys;
  private final Encoder scratch = new Encoder();

  MapHandle(StateAccess access, StateSlot slot, Codec<K> keys) {
    super(access, slot);
    this.keys = keys;
  }

  @Override
  public Optional<V> get(K key) {
    byte[] encoded = encodeKey(key);
    Object stored = all().get(encoded);
    return stored == null || !isLive(stored)
        ? Optional.empty()
        : Optional.of(read(encoded, stored));
  }

  @Override
  public boolean contains(K key) {
    byte[] encoded = encodeKey(key);
    Object stored = all().get(encoded);
    if (stored == null || !isLive(stored)) {
      return false;
    }
    noteRead(encoded, stored);
    return true;
  }

  @Override
  public void put(K key, V value) {
    byte[] encoded = encodeKey(key);
    keyBytes = encoded.length;
    access.noteWrite(slot, KeyWords.word(encoded, encoded.length));
    write(encoded, stored(value, expires() ? all().get(encoded) : null));
  }

  @Override
  public void remove(K key) {
    byte[] encoded = encodeKey(key);
    access.noteWrite(slot, KeyWords.word(encoded, encoded.length));
    if (all().get(encoded) != null) {
      write(encoded, null);
      releaseExpiry();
    }
  }

  @Override
  public boolean delete(K key) {
    byte[] encoded = encodeKey(key);
    access.noteWrite(slot, KeyWords.word(encoded, encoded.length));
    return write(encoded, null) != null;
  }

  @Override
  public @Nullable K firstKey() {
    byte[] first = all().firstKey();
    return first == null ? null : decode(first);
  }

  @Override
  public List<Map.Entry<K, V>> from(@Nullable K key, int limit) {
    return read(key == null ? LEAST_KEY : encodeKey(key), null, limit);
  }

  @Override
  public Map.@Nullable Entry<K, V> before(@Nullable K key) {
    Map.Entry<byte[], Object> found = all().before(key == null ? null : encodeKey(key));
    return found == null ? null : Map.entry(decode(found.getKey()), loaded(found.getValue()));
  }

  @Override
  public List<Map.Entry<K, V>> entries() {
    return read(LEAST_KEY, null, Integer.MAX_VALUE);
  }

  @Override
  public List<Map.Entry<K, V>> entries(K from, K until) {
    return read(
        bound(from, /* isAfter= */ false), bound(until, /* isAfter= */ false), Integer.MAX_VALUE);
  }

  @Override
  public Optional<Map.Entry<K, V>> ceiling(K key) {
    return read(bound(key, /* isAfter= */ false), null, 1).stream().findFirst();
  }

  @Override
  public Optional<Map.Entry<K, V>> floor(K key) {
    return lastLiveBefore(bound(key, /* isAfter= */ true));
  }

  @Override
  public Optional<Map.Entry<K, V>> firstEntry() {
    return read(LEAST_KEY, null, 1).stream().findFirst();
  }

  @Override
  public Optional<Map.Entry<K, V>> lastEntry() {
    return lastLiveBefore(null);
  }

  @Override
  Collection<Object> removeExpired() {
    List<byte[]> expired = new ArrayList<>();
    List<Object> live = new ArrayList<>();
    all()
        .forEach(
            (key, stored) -> {
              if (isLive(stored)) {
                live.add(stored);
              } else {
                expired.add(key);
              }
            });
    expired.forEach(key -> write(key, null));
    return live;
  }

  private Optional<Map.Entry<K, V>> lastLiveBefore(byte @Nullable [] end) {
    Map.Entry<byte[], Object> found = all().before(end);
    while (found != null && !isLive(found.getValue())) {
      found = all().before(found.getKey());
    }
    return Optional.ofNullable(found)
        .map(entry -> Map.entry(decode(entry.getKey()), read(entry.getKey(), entry.getValue())));
  }

  /** Only a sorted map is asked for what comes after a key. */
  private byte[] bound(K key, boolean isAfter) {
    return key != null && keys instanceof SortedKeys<K> sorted
        ? sorted.bound(key, isAfter)
        : encodeKey(key);
  }

  private SortedEntries all() {
    return access.get(slot) instanceof MapContent content ? content.entries : NONE;
  }

  private List<Map.Entry<K, V>> read(byte[] from, byte @Nullable [] until, int limit) {
    // A read may refresh its entry, so all are found first.
    List<Map.Entry<byte[], Object>> found = new ArrayList<>();
    all()
        .visitFrom(
            from,
            (key, stored) -> {
              boolean isInRange = until == null || Arrays.compareUnsigned(key, until) < 0;
              if (isInRange && isLive(stored)) {
                found.add(Map.entry(key, stored));
              }
              return isInRange && found.size() < limit;
            });
    List<Map.Entry<K, V>> copy = new ArrayList<>(found.size());
    for (Map.Entry<byte[], Object> entry : found) {
      copy.add(Map.entry(decode(entry.getKey()), read(entry.getKey(), entry.getValue())));
    }
    return copy;
  }

  private V read(byte[] key, Object stored) {
    noteRead(key, stored);
    return loaded(stored);
  }

  private void noteRead(byte[] key, Object stored) {
    if (isRefreshedByReads()) {
      write(key, refreshed(stored));
    }
  }

  /** Returns what was there. */
  private @Nullable Object write(byte[] key, @Nullable Object stored) {
    MapContent content = (MapContent) access.amend(slot);
    Object before = content.set(key, stored);
    access.onRollBack(() -> content.set(key, before));
    return before;
  }

  /** Stored keys are first decoded here, in a call, which must not be blamed for them. */
  private K decode(byte[] key) {
    try {
      return keys == SortKeys.CODEC ? Unchecked.cast(key) : keys.fromBytes(key);
    } catch (RuntimeException e) {
      throw Damage.inValues("A key in state '" + slot.descriptor.name() + "'", e);
    }
  }

  private byte[] encodeKey(K key) {
    if (key == null) {
      throw refusedNull();
    }
    if (keys == SortKeys.CODEC) {
      return (byte[]) key;
    }
    scratch.reset();
    keys.encode(key, scratch);
    return scratch.toByteArray();
  }
}
