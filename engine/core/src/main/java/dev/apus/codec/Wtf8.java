package dev.apus.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * UTF-8, extended so that an unpaired surrogate is encoded like any other code point. The JDK's
 * encoder turns those into {@code ?}, which would make different keys equal.
 */
final class Wtf8 {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  /** What the JDK's decoder makes of damage, and of an unpaired surrogate. */
  private static final char REPLACEMENT = 0xFFFD;

  private Wtf8() {}

  /**
   * Whether the JDK's encoding, of eight bytes or more, has a {@code ?}. It is searched a word at a
   * time.
   */
  static boolean mayDifferFrom(byte[] utf8) {
    int last = utf8.length - Long.BYTES;
    long found = questionMarksIn((long) WORDS.get(utf8, last));
    for (int at = 0; at < last; at += Long.BYTES) {
      found |= questionMarksIn((long) WORDS.get(utf8, at));
    }
    return found != 0;
  }

  /** Only a byte of zero borrows its top bit when one is taken from it. */
  private static long questionMarksIn(long word) {
    long zeroed = word ^ ('?' * EACH_BYTE);
    return (zeroed - EACH_BYTE) & ~zeroed & (EACH_BYTE << 7);
  }

  static long length(String text) {
    long length = 0;
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      length += width(codePoint);
      i += Character.charCount(codePoint);
    }
    return length;
  }

  /** Returns the index after the last byte written. */
  static int encode(String text, byte[] target, int offset) {
    int at = offset;
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      i += Character.charCount(codePoint);
      int width = width(codePoint);
      int shift = 6 * (width - 1);
      int leadingOnes = width == 1 ? 0 : 0xFF00 >> width;
      target[at++] = (byte) (leadingOnes | (codePoint >> shift));
      for (shift -= 6; shift >= 0; shift -= 6) {
        target[at++] = (byte) (0x80 | ((codePoint >> shift) & 0x3F));
      }
    }
    return at;
  }

  /** Accepts only what {@link #encode} can write, so that a string has one form. */
  static String decode(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, StandardCharsets.UTF_8);
    return text.indexOf(REPLACEMENT) < 0 ? text : decodeUnicode(bytes, offset, offset + length);
  }

  private static String decodeUnicode(byte[] bytes, int offset, int end) {
    char[] chars = new char[end - offset];
    int count = 0;
    for (int at = offset; at < end; ) {
      int codePoint = bytes[at] >= 0 ? bytes[at] : readSequence(bytes, at, end);
      boolean splitPair =
          width(codePoint) == 3
              && count > 0
              && Character.isSurrogatePair(chars[count - 1], (char) codePoint);
      if (splitPair) {
        throw malformed(at);
      }
      count += Character.toChars(codePoint, chars, count);
      at += width(codePoint);
    }
    return new String(chars, 0, count);
  }

  private static int readSequence(byte[] bytes, int at, int end) {
    int width = Integer.numberOfLeadingZeros(~bytes[at] << 24);
    if (width < 2 || width > 4 || width > end - at) {
      throw malformed(at);
    }
    int codePoint = bytes[at] & (0x7F >> width);
    for (int i = at + 1; i < at + width; i++) {
      if ((bytes[i] & 0xC0) != 0x80) {
        throw malformed(at);
      }
      codePoint = (codePoint << 6) | (bytes[i] & 0x3F);
    }
    if (codePoint > Character.MAX_CODE_POINT || width(codePoint) != width) {
      throw malformed(at);
    }
    return codePoint;
  }

  private static int width(int codePoint) {
    return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  }

  private static CodecException malformed(int at) {
    return new CodecException("Damaged data at byte " + at + ": a string is malformed");
  }
}
