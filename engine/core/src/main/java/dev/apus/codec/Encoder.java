package dev.apus.codec;

import dev.apus.internal.contracts.util.Varints;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/**
 * A growable array of bytes that codecs append to, and that a {@link Decoder} reads back. It is for
 * one thread at a time.
 */
public final class Encoder {
  private static final VarHandle FIXED_INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle FIXED_LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LOWEST_FIRST =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** From this length on, the JDK's vector instructions make up for the array that it fills. */
  private static final int LONG_STRING = 24;

  private static final int MAX_SIZE = Integer.MAX_VALUE - 8;

  private byte[] bytes;
  private int size;

  public Encoder() {
    this(64);
  }

  /** Starts with room for {@code capacity} bytes. */
  public Encoder(int capacity) {
    if (capacity < 0) {
      throw new IllegalArgumentException("Negative capacity: " + capacity);
    }
    bytes = new byte[Math.max(capacity, Long.BYTES)];
  }

  /** Writes the low eight bits. */
  public void writeByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  /** Writes a number that is not negative in 1 to 5 bytes; up to 127 takes one. */
  public void writeCount(int count) {
    if (count < 0) {
      throw new CodecException("A count cannot be negative: " + count);
    }
    writeVarint(count);
  }

  /** Writes 1 to 5 bytes; -64 to 63 take one. */
  public void writeInt(int value) {
    writeLong(value);
  }

  /** Writes 1 to 10 bytes; -64 to 63 take one. */
  public void writeLong(long value) {
    writeVarint((value << 1) ^ (value >> 63));
  }

  /** Writes 4 bytes, the most significant first. */
  public void writeFixedInt(int value) {
    reserve(Integer.BYTES);
    FIXED_INT.set(bytes, size, value);
    size += Integer.BYTES;
  }

  /** Writes 8 bytes, the most significant first. */
  public void writeFixedLong(long value) {
    reserve(Long.BYTES);
    FIXED_LONG.set(bytes, size, value);
    size += Long.BYTES;
  }

  /** Writes 4 bytes, the same for every NaN. */
  public void writeFloat(float value) {
    writeFixedInt(Float.floatToIntBits(value));
  }

  /** Writes 8 bytes, the same for every NaN. */
  public void writeDouble(double value) {
    writeFixedLong(Double.doubleToLongBits(value));
  }

  /** Writes a length, then UTF-8 in which an unpaired surrogate stands for itself. */
  public void writeString(String value) {
    if (value.length() < LONG_STRING) {
      writeByCharacters(value);
      return;
    }
    byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
    if (Wtf8.mayDifferFrom(utf8) && !value.equals(new String(utf8, StandardCharsets.UTF_8))) {
      writeByCharacters(value);
    } else {
      writeBytes(utf8);
    }
  }

  /** Writes a length, then the bytes. */
  public void writeBytes(byte[] value) {
    writeVarint(value.length);
    writeRaw(value, 0, value.length);
  }

  /** Writes the bytes alone; the reader must know how many there are. */
  public void writeRaw(byte[] source, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, source.length);
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** The number of bytes written. */
  public int size() {
    return size;
  }

  /** Forgets all but the first {@code size} bytes. */
  public void truncate(int size) {
    Objects.checkFromToIndex(0, size, this.size);
    this.size = size;
  }

  /** Forgets all bytes, and keeps the room that they took. */
  public void reset() {
    size = 0;
  }

  /** Returns a copy of the bytes written. */
  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  /**
   * Returns the backing array, which is valid up to {@link #size} until the next write. It is at
   * least 8 bytes long, and what lies beyond the size is arbitrary.
   */
  public byte[] array() {
    return bytes;
  }

  private void writeByCharacters(String value) {
    // Bet on ASCII, whose length in bytes is known at the start and which needs only one pass.
    int start = size;
    int length = value.length();
    writeVarint(length);
    reserve(length);
    byte[] target = bytes;
    int at = size;
    int seen = 0;
    for (int i = 0; i < length; i++) {
      char c = value.charAt(i);
      seen |= c;
      target[at + i] = (byte) c;
    }
    if (seen < 0x80) {
      size = at + length;
    } else {
      size = start;
      writeUnicode(value);
    }
  }

  private void writeUnicode(String value) {
    long length = Wtf8.length(value);
    writeVarint(length);
    reserve(length);
    size = Wtf8.encode(value, bytes, size);
  }

  private void writeVarint(long value) {
    int length = Varints.size(value);
    if (length <= Long.BYTES && bytes.length - size >= Long.BYTES) {
      LOWEST_FIRST.set(bytes, size, Varints.bytes(value, length));
    } else {
      reserve(length);
      putVarint(bytes, size, value);
    }
    size += length;
  }

  private static void putVarint(byte[] target, int offset, long value) {
    int at = offset;
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      target[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    target[at] = (byte) rest;
  }

  void reserve(long length) {
    if (length > bytes.length - size) {
      grow(size + length);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_SIZE) {
      throw new CodecException(
          "Cannot encode "
              + needed
              + " bytes in one piece: the limit is 2 GiB. Spread the data over more keys or records.");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, Math.max(needed, 2L * bytes.length)));
  }
}
