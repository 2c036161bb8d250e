package dev.apus.internal.schema;

import dev.apus.codec.Codec;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Hashes values that are made of text and flat parts, without encoding them. Equal values have
 * equal hashes in any process and any release, since ledgers hold them. It is for one thread.
 */
public abstract class ValueHasher {
  /** Longer text is copied and checked by the processor, which is faster than its hash code. */
  private static final int SHORT_TEXT = 96;

  private static final ByPart<Constructor<?>> KNOWN =
      new ByPart<>(part -> Templates.copy(MethodHandles.lookup(), CompiledHasher.class, part));

  long hash;
  private long textLength;
  private boolean onlyChecks;
  private final CRC32C checksum = new CRC32C();

  /** Returns null if only the codec knows the parts of its values. */
  public static @Nullable ValueHasher of(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    return part == null ? null : (ValueHasher) Templates.instantiate(KNOWN.get(part));
  }

  /** For one that is only to tell whether values can be encoded, and how large they are. */
  public final void onlyCheck() {
    onlyChecks = true;
  }

  /** Returns false, and leaves the hash as it was, if the value cannot be encoded. */
  public abstract boolean add(Object value);

  public final long hash() {
    return hash;
  }

  /** In characters. */
  public final long textLength() {
    return textLength;
  }

  public final void reset() {
    hash = 0;
    textLength = 0;
  }

  /** The rotation brings down what a product has carried to the top. */
  final void addWord(long word) {
    if (!onlyChecks) {
      hash = (Long.rotateLeft(hash, 23) + word + 1) * Digester.ODD;
    }
  }

  final void addText(String text) {
    int length = text.length();
    textLength += length;
    if (!onlyChecks) {
      addWord(
          ((long) length << Integer.SIZE) + (length <= SHORT_TEXT ? text.hashCode() : crcOf(text)));
    }
  }

  private int crcOf(String text) {
    checksum.reset();
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
    return (int) checksum.getValue();
  }
}
