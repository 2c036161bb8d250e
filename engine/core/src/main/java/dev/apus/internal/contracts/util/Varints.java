package dev.apus.internal.contracts.util;

/** Unsigned numbers in groups of seven bits, worked out in a register and without a branch. */
public final class Varints {
  private static final long MORE_FOLLOWS = 0x8080808080808080L;

  private Varints() {}

  public static int size(long value) {
    // Times 37 over 256 is a division by seven, as far as it is needed here.
    return ((Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) * 37) >>> 8;
  }

  /** The bytes of a value whose size is at most eight, the first in the lowest place. */
  public static long bytes(long value, int size) {
    long halves = (value & 0x0FFFFFFFL) | (value & 0x00FFFFFFF0000000L) << 4;
    long quarters = (halves & 0x00003FFF00003FFFL) | (halves & 0x0FFFC0000FFFC000L) << 2;
    long groups = (quarters & 0x007F007F007F007FL) | (quarters & 0x3F803F803F803F80L) << 1;
    return groups | (MORE_FOLLOWS & ((1L << (Byte.SIZE * (size - 1))) - 1));
  }

  /** The value whose {@link #bytes} these are. */
  public static long value(long bytes) {
    long quarters = (bytes & 0x007F007F007F007FL) | (bytes & 0x7F007F007F007F00L) >>> 1;
    long halves = (quarters & 0x00003FFF00003FFFL) | (quarters & 0x3FFF00003FFF0000L) >>> 2;
    return (halves & 0x0FFFFFFFL) | (halves & 0x0FFFFFFF00000000L) >>> 4;
  }
}
