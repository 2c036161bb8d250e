package dev.apus.internal.drivers.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.internal.execution.store.KeyCursor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32C;

/**
 * Places in a scan of one state, as text: a checksum, a format, a key group and perhaps a key. The
 * checksum also covers what is scanned, so a token of another scan is refused.
 */
record PageTokens(String job, String step, String state, int keyGroups) {
  private static final byte BEFORE_GROUP = 1;
  private static final byte AFTER_KEY = 2;
  private static final int HEADER_BYTES = Integer.BYTES + 1 + Character.BYTES;

  String format(KeyCursor cursor) {
    byte[] key = cursor.key() == null ? new byte[0] : cursor.key();
    ByteBuffer token = ByteBuffer.allocate(HEADER_BYTES + key.length).position(Integer.BYTES);
    token.put(cursor.key() == null ? BEFORE_GROUP : AFTER_KEY).putChar((char) cursor.group());
    token.put(key).putInt(0, checksumOf(token.array()));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(token.array());
  }

  KeyCursor parse(String text) {
    byte[] bytes;
    try {
      bytes = Base64.getUrlDecoder().decode(text);
    } catch (IllegalArgumentException notBase64) {
      throw refusal();
    }
    ByteBuffer token = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER_BYTES || token.getInt() != checksumOf(bytes)) {
      throw refusal();
    }
    byte format = token.get();
    int group = token.getChar();
    if (group >= keyGroups || (format != BEFORE_GROUP && format != AFTER_KEY)) {
      throw refusal();
    }
    return new KeyCursor(
        group, format == AFTER_KEY ? Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length) : null);
  }

  private int checksumOf(byte[] token) {
    CRC32C checksum = new CRC32C();
    checksum.update((job + "/" + step + "/" + state + "/" + keyGroups).getBytes(UTF_8));
    checksum.update(token, Integer.BYTES, token.length - Integer.BYTES);
    return (int) checksum.getValue();
  }

  private ApusException refusal() {
    return new ApusException(
        "The page token is not from a scan of state '%s' of step '%s' in job '%s'. Give the next() of the page before, unchanged, or none to start again."
            .formatted(state, step, job));
  }
}
