package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Display;

/**
 * A record that a source or step could not use.
 *
 * @param partition where the record came from, such as a file; empty for a timer or a visit
 * @param offset its place there, such as a line number
 * @param reason what was wrong, cut at {@value #MAX_TEXT} characters
 * @param text the record, cut likewise
 */
public record BadRecord(String step, String partition, long offset, String reason, String text) {
  public static final int MAX_TEXT = Display.MAX_CHARS;
  public static final Codec<BadRecord> CODEC = Codec.ofRecord(BadRecord.class);

  public BadRecord {
    reason = Display.cut(reason);
    text = Display.cut(text);
  }
}
