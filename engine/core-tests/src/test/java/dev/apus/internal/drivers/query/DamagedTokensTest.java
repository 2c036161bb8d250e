package dev.apus.internal.drivers.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.support.DamagedBytes;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class DamagedTokensTest {
  private static final PageTokens TOKENS = new PageTokens("job", "step", "state", 1024);
  private static final KeyCursor CURSOR = new KeyCursor(700, Codec.STRING.toBytes("a key"));

  @Test
  void aTokenIsRefusedOrMeansWhatItDid() {
    String sound = TOKENS.format(CURSOR);
    DamagedBytes.feed(
        sound.getBytes(StandardCharsets.ISO_8859_1),
        ApusException.class,
        bytes -> check(new String(bytes, StandardCharsets.ISO_8859_1)));
    DamagedBytes.feed(
        Base64.getUrlDecoder().decode(sound),
        ApusException.class,
        bytes -> check(Base64.getUrlEncoder().encodeToString(bytes)));
  }

  private static void check(String token) {
    KeyCursor found = TOKENS.parse(token);
    assertThat(found.group()).isEqualTo(CURSOR.group());
    assertThat(found.key()).isEqualTo(CURSOR.key());
  }
}
