package dev.apus.internal.contracts.layout;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.codec.Codec;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Hashes values that are made of text and flat parts, without encoding them. Equal values have
 * equal hashes in any process and any release, since ledgers hold them. It is for one thread.
 */
public final class ValueHasher {
  /** Longer text is copied and checked by the processor, which is faster than its hash code. */
  private static final int SHORT_TEXT = 96;

  private static final ByPart<MethodHandle> KNOWN =
      new ByPart<>(
          part -> part.hasher().asType(methodType(void.class, ValueHasher.class, Object.class)));

  /** It is no constant, so the JIT compiler makes its code once, and not again in each caller. */
  private final MethodHandle parts;

  private long hash;
  private long textLength;
  private final boolean onlyChecks;
  private final CRC32C checksum = new CRC32C();

  ValueHasher(MethodHandle parts, boolean onlyChecks) {
    this.onlyChecks = onlyChecks;
    this.parts = parts;
  }

  /** Returns null if only the codec knows the parts of its values. */
  public static @Nullable ValueHasher of(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    return part == null ? null : new ValueHasher(KNOWN.get(part), /* onlyChecks= */ false);
  }

  /** Returns false, and leaves the hash as it was, if the value cannot be encoded. */
  public boolean add(Object value) {
    long before = hash;
    try {
      // From nothing, so that the processor need not wait for the value before.
      hash = 0;
      parts.invokeExact(this, value);
      hash = onlyChecks ? 0 : Digester.mix(before, Digester.term(hash, 0));
      return true;
    } catch (Error e) {
      throw e;
    } catch (Throwable unencodable) {
      hash = before;
      return false;
    }
  }

  public long hash() {
    return hash;
  }

  /** In characters. */
  public long textLength() {
    return textLength;
  }

  public void reset() {
    hash = 0;
    textLength = 0;
  }

  void addWord(long word) {
    if (!onlyChecks) {
      hash = Digester.mix(hash, word);
    }
  }

  void addText(String text) {
    int length = text.length();
    textLength += length;
    if (!onlyChecks) {
      long code = length <= SHORT_TEXT ? text.hashCode() : crcOf(text);
      hash = Digester.mix(hash, ((long) length << Integer.SIZE) + code);
    }
  }

  private int crcOf(String text) {
    checksum.reset();
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
    return (int) checksum.getValue();
  }
}
