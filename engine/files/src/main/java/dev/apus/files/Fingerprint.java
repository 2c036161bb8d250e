package dev.apus.files;

import java.util.zip.CRC32C;

/**
 * An offset in a file's content, with enough to tell whether it is still the same content. The
 * lengths are part of the stored format.
 *
 * @param head the checksum of the first bytes of those before the offset
 * @param tail the checksum of the last of them
 */
record Fingerprint(long offset, int head, int tail) {
  static final int HEAD_BYTES = 1024;
  static final int TAIL_BYTES = 1024;

  /** A cheap first test of whether this may be a place in a file that begins so. */
  boolean fits(byte[] firstBytes) {
    return firstBytes.length >= headLength(offset)
        && checksum(firstBytes, 0, headLength(offset)) == head;
  }

  static int headLength(long offset) {
    return (int) Math.min(offset, HEAD_BYTES);
  }

  static int tailLength(long offset) {
    return (int) Math.min(offset, TAIL_BYTES);
  }

  static int checksum(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }
}
