package dev.apus.files;

import java.util.zip.CRC32C;

/**
 * An offset in a file's content, with enough to tell whether it is still the same content.
 *
 * @param head the checksum of the first bytes of those before the offset
 * @param tail the checksum of the last of them
 */
record Fingerprint(long offset, int head, int tail) {
  /** How many each covers. That is part of the stored format. */
  static final int BYTES = 1024;

  static int lengthAt(long offset) {
    return (int) Math.min(offset, BYTES);
  }

  static int checksum(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }

  /** A cheap first test of whether this may be a place in a file that begins so. */
  boolean fits(byte[] start) {
    return start.length >= lengthAt(offset) && checksum(start, 0, lengthAt(offset)) == head;
  }
}
