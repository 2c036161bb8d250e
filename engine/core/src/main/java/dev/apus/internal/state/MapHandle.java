package dev.apus.internal.state;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.internal.schema.Damage;
import dev.apus.internal.sharding.Keys;
import dev.apus.state.MapState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** See {@link MapState}. */
final class MapHandle<K, V> extends StateHandle<V> implements MapState<K, V> {
  private static final NavigableMap<byte[], Object> NONE =
      Collections.unmodifiableNavigableMap(new MapContent().entries);

  private final Codec<K> keys;
  private final Encoder scratch = new Encoder();

  MapHandle(StateAccess access, Slot slot, Codec<K> keys) {
    super(access, slot);
    this.keys = keys;
  }

  @Override
  public Optional<V> get(K key) {
    byte[] encoded = encode(key);
    Object stored = all().get(encoded);
    return stored == null || !isLive(stored)
        ? Optional.empty()
        : Optional.of(read(encoded, stored));
  }

  @Override
  public boolean contains(K key) {
    byte[] encoded = encode(key);
    Object stored = all().get(encoded);
    if (stored == null || !isLive(stored)) {
      return false;
    }
    noteRead(encoded, stored);
    return true;
  }

  @Override
  public void put(K key, V value) {
    byte[] encoded = encode(key);
    keyBytes = encoded.length;
    access.noteWrite(slot, Keys.word(encoded, encoded.length));
    write(encoded, stored(value, expires() ? all().get(encoded) : null));
  }

  @Override
  public void remove(K key) {
    byte[] encoded = encode(key);
    access.noteWrite(slot, Keys.word(encoded, encoded.length));
    if (all().containsKey(encoded)) {
      write(encoded, null);
      releaseExpiry();
    }
  }

  @Override
  public List<Map.Entry<K, V>> entries() {
    return read(all(), Integer.MAX_VALUE);
  }

  @Override
  public List<Map.Entry<K, V>> entries(K from, K until) {
    byte[] first = encode(from);
    byte[] end = encode(until);
    return read(
        Arrays.compareUnsigned(first, end) < 0 ? all().subMap(first, end) : NONE,
        Integer.MAX_VALUE);
  }

  @Override
  public Optional<Map.Entry<K, V>> ceiling(K key) {
    return read(all().tailMap(encode(key)), 1).stream().findFirst();
  }

  @Override
  public int size() {
    if (!(access.get(slot) instanceof MapContent content)) {
      return 0;
    }
    return expires() ? content.liveAt(present(), this::expiryOf) : content.size();
  }

  @Override
  public boolean isEmpty() {
    return size() == 0;
  }

  @Override
  Collection<Object> removeExpired() {
    all().entrySet().stream()
        .filter(entry -> !isLive(entry.getValue()))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(key -> write(key, null));
    return all().values();
  }

  private NavigableMap<byte[], Object> all() {
    return access.get(slot) instanceof MapContent content ? content.entries : NONE;
  }

  /** A refresh replaces values in place, which does not disturb the iteration. */
  private List<Map.Entry<K, V>> read(SortedMap<byte[], Object> range, int limit) {
    List<Map.Entry<K, V>> copy = new ArrayList<>();
    for (Map.Entry<byte[], Object> entry : range.entrySet()) {
      if (copy.size() == limit) {
        break;
      }
      if (isLive(entry.getValue())) {
        copy.add(Map.entry(decode(entry.getKey()), read(entry.getKey(), entry.getValue())));
      }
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

  private void write(byte[] key, @Nullable Object stored) {
    MapContent content = (MapContent) access.amend(slot);
    Object before = content.set(key, stored);
    access.onRollBack(() -> content.set(key, before));
  }

  /** Stored keys are first decoded here, in a call, which must not be blamed for them. */
  private K decode(byte[] key) {
    try {
      return keys.fromBytes(key);
    } catch (RuntimeException e) {
      throw Damage.inValues("A key in state '" + slot.declaration.name() + "'", e);
    }
  }

  private byte[] encode(K key) {
    if (key == null) {
      throw refusedNull();
    }
    scratch.reset();
    keys.encode(key, scratch);
    return scratch.toByteArray();
  }
}
