package dev.apus.internal.contracts.state;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The codec of a sorted map's keys. It writes a key's {@linkplain SortKeys place in the order}, a
 * zero, the key itself and the length of that. Several keys may have one place, as 2.5 and 2.50 do.
 */
public record SortedKeys<K>(Codec<K> keys, Schema schema) implements Codec<K> {
  private static final int FORMAT = 1;

  private static final List<Codec<?>> SORTABLE =
      List.of(
          Codec.BYTE,
          Codec.SHORT,
          Codec.INT,
          Codec.LONG,
          Codec.FLOAT,
          Codec.DOUBLE,
          Codec.BIG_DECIMAL,
          Codec.BIG_INTEGER,
          Codec.CHAR,
          Codec.STRING,
          Codec.INSTANT,
          Codec.DURATION,
          Codec.LOCAL_DATE,
          Codec.LOCAL_TIME,
          Codec.LOCAL_DATE_TIME,
          Codec.OFFSET_DATE_TIME,
          Codec.ZONED_DATE_TIME);

  public static <K> SortedKeys<K> of(String state, Codec<K> keys) {
    if (!SORTABLE.contains(keys)) {
      throw new ApusException(
          "State '%s' cannot be sorted by %s. Give it keys that are numbers, times or text."
              .formatted(state, keys.schema()));
    }
    return new SortedKeys<>(keys, schemaOf(keys));
  }

  /** The codec that a stored schema is of, if it is one of these. */
  public static Optional<SortedKeys<?>> withSchema(Schema stored) {
    return SORTABLE.stream()
        .filter(keys -> schemaOf(keys).equals(stored))
        .findAny()
        .map(keys -> new SortedKeys<>(keys, stored));
  }

  /** The codec that the user has given for a map's keys. */
  public static Codec<?> unwrapped(Codec<?> keys) {
    return keys instanceof SortedKeys<?> sorted ? sorted.keys : keys;
  }

  /** Bytes that sort before those of every key with this one's place, or else after them. */
  public byte[] bound(K key, boolean isAfter) {
    Encoder out = new Encoder();
    SortKeys.write(key, /* isDescending= */ false, out);
    out.writeBoolean(isAfter);
    return out.toByteArray();
  }

  @Override
  public void encode(K key, Encoder out) {
    SortKeys.write(key, /* isDescending= */ false, out);
    out.writeByte(0);
    int start = out.size();
    keys.encode(key, out);
    out.writeRaw(
        ByteBuffer.allocate(Integer.BYTES).putInt(out.size() - start).array(), 0, Integer.BYTES);
  }

  @Override
  public K decode(Decoder in) {
    byte[] all = in.readRaw(in.remaining());
    int end = all.length - Integer.BYTES;
    int length = end < 0 ? -1 : ByteBuffer.wrap(all).getInt(end);
    if (length < 0 || length > end) {
      throw new CodecException("A sorted key has an impossible length");
    }
    return keys.fromBytes(Arrays.copyOfRange(all, end - length, end));
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  private static Schema schemaOf(Codec<?> keys) {
    return Schema.opaque("sorted-" + FORMAT + "-" + keys.schema());
  }
}
