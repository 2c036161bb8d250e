package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.util.Display;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Stores a map as a count and the entries, in the order of their keys' bytes. */
record MapCodec<K, V>(Codec<K> key, Codec<V> value) implements Codec<Map<K, V>> {
  @Override
  public void encode(Map<K, V> map, Encoder out) {
    // No key's bytes are a prefix of another's, so whole entries sort as their keys do.
    new CanonicalOrder<>(entries(map), this::writeEntry).writeTo(out);
  }

  @Override
  public Map<K, V> decode(Decoder in) {
    Map<K, V> map = new LinkedHashMap<>();
    for (int left = in.readElementCount(); left > 0; left--) {
      K decoded = key.decode(in);
      if (map.put(decoded, value.decode(in)) != null) {
        throw new CodecException(
            "A map has the key "
                + Display.of(decoded)
                + " twice: either the data is damaged, or the keys have lost a field that told them apart");
      }
    }
    return map;
  }

  @Override
  public boolean isDeterministic() {
    return key.isDeterministic() && value.isDeterministic();
  }

  @Override
  public Schema schema() {
    return new ShapeSchema(new Shape.MapOf(ShapeSchema.shapeOf(key), ShapeSchema.shapeOf(value)));
  }

  @Override
  public Map<K, V> copy(Map<K, V> map) {
    Map<K, V> copy = new LinkedHashMap<>();
    for (Map.Entry<K, V> entry : new CanonicalOrder<>(entries(map), this::writeKey).items()) {
      copy.put(key.copy(entry.getKey()), value.copy(valueOf(entry)));
    }
    return copy;
  }

  private void writeEntry(Map.Entry<K, V> entry, Encoder out) {
    writeKey(entry, out);
    value.encode(valueOf(entry), out);
  }

  private void writeKey(Map.Entry<K, V> entry, Encoder out) {
    key.encode(Nulls.refuse(entry.getKey(), "A map's key"), out);
  }

  private V valueOf(Map.Entry<K, V> entry) {
    return Nulls.refuse(entry.getValue(), "A map's value");
  }

  private Set<Map.Entry<K, V>> entries(Map<K, V> map) {
    return Nulls.refuse(map, "A map").entrySet();
  }
}
