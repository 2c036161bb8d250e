package dev.apus;

import dev.apus.codec.Codec;

/**
 * A record that a source or step could not use.
 *
 * @param partition where the record came from, such as a file; empty for a timer or a visit
 * @param offset its place there, such as a line number
 * @param text the record, cut at {@value #MAX_TEXT} characters
 */
public record BadRecord(String step, String partition, long offset, String reason, String text) {
  public static final int MAX_TEXT = 1000;
  public static final Codec<BadRecord> CODEC = Codec.ofRecord(BadRecord.class);

  public BadRecord {
    if (text.length() > MAX_TEXT) {
      boolean splitsPair = Character.isHighSurrogate(text.charAt(MAX_TEXT - 1));
      text = text.substring(0, splitsPair ? MAX_TEXT - 1 : MAX_TEXT);
    }
  }
}
