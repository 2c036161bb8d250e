package dev.apus.codec;

import dev.apus.internal.contracts.util.Display;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * Reads what an {@link Encoder} wrote. Bytes that end too soon, or that are not what is asked for,
 * cause a {@link CodecException}. It is for one thread at a time, and does not copy its array.
 */
public final class Decoder {
  private static final VarHandle FIXED_INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle FIXED_LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final byte[] bytes;
  private final int end;
  private int position;

  public Decoder(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public Decoder(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    this.bytes = bytes;
    this.position = offset;
    this.end = offset + length;
  }

  /** Reads one byte as a number from 0 to 255. */
  public int readByte() {
    return bytes[take(1)] & 0xFF;
  }

  public boolean readBoolean() {
    return inRange(readByte(), 0, 1, "boolean") == 1;
  }

  /** Reads a number that is not negative. To size anything, use {@link #readElementCount}. */
  public int readCount() {
    return inRange(readVarint(), 0, Integer.MAX_VALUE, "count");
  }

  /**
   * Reads the count of some elements that follow, each of which takes at least one byte. A count
   * that the remaining bytes cannot hold is refused, so it is safe to allocate by.
   */
  public int readElementCount() {
    int count = readCount();
    if (count > remaining()) {
      throw damaged(count + " elements cannot fit in " + remaining() + " bytes");
    }
    return count;
  }

  public int readInt() {
    return inRange(readLong(), Integer.MIN_VALUE, Integer.MAX_VALUE, "int");
  }

  public long readLong() {
    long zigZag = readVarint();
    return (zigZag >>> 1) ^ -(zigZag & 1);
  }

  public int readFixedInt() {
    return (int) FIXED_INT.get(bytes, take(Integer.BYTES));
  }

  public long readFixedLong() {
    return (long) FIXED_LONG.get(bytes, take(Long.BYTES));
  }

  public float readFloat() {
    return Float.intBitsToFloat(readFixedInt());
  }

  public double readDouble() {
    return Double.longBitsToDouble(readFixedLong());
  }

  public String readString() {
    int length = readCount();
    return Wtf8.decode(bytes, take(length), length);
  }

  public byte[] readBytes() {
    return readRaw(readCount());
  }

  /** Returns a copy of the next {@code length} bytes. */
  public byte[] readRaw(int length) {
    int start = take(length);
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  /** The index in the array of the next byte; it starts at the constructor's offset. */
  public int position() {
    return position;
  }

  /** The number of bytes left to read. */
  public int remaining() {
    return end - position;
  }

  public boolean hasMore() {
    return position < end;
  }

  /** Passes over the next {@code length} bytes. */
  public void skip(int length) {
    take(length);
  }

  short readShort() {
    return (short) inRange(readLong(), Short.MIN_VALUE, Short.MAX_VALUE, "short");
  }

  char readChar() {
    return (char) inRange(readVarint(), Character.MIN_VALUE, Character.MAX_VALUE, "char");
  }

  int readNanos() {
    return inRange(readVarint(), 0, 999_999_999, "fraction of a second");
  }

  void readFiller() {
    inRange(readByte(), 0, 0, "empty record");
  }

  CodecException damaged(String problem) {
    return new CodecException(Display.damageAt(position, problem));
  }

  private long readVarint() {
    int first = readByte();
    return first < 0x80 ? first : readLongVarint(first);
  }

  private long readLongVarint(int first) {
    long value = first & 0x7F;
    for (int shift = 7; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        boolean paddedOrTooLarge = next == 0 || (shift == 63 && next > 1);
        if (paddedOrTooLarge) {
          break;
        }
        return value;
      }
    }
    throw damaged("a number is malformed");
  }

  private int inRange(long value, int min, int max, String type) {
    if (value < min || value > max) {
      throw damaged(value + " is no " + type);
    }
    return (int) value;
  }

  /** Moves past {@code length} bytes, and returns the index of the first. */
  private int take(int length) {
    int start = position;
    if (length < 0 || length > end - start) {
      throw damaged(length + " bytes are needed and " + remaining() + " are left");
    }
    position = start + length;
    return start;
  }
}
