package dev.apus.internal.model.table;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.FlatLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two values would be stored alike. Their own {@code equals} may overlook a field,
 * and a change would then be lost. An instance is for one thread.
 */
public final class ValueEquality<T> {
  private final Codec<T> codec;
  private final @Nullable FlatLayout layout;
  private final long[] words;
  private final Encoder bytes = new Encoder();

  public ValueEquality(Codec<T> codec) {
    this.codec = codec;
    layout = FlatLayout.of(codec);
    words = new long[layout == null ? 0 : 2 * layout.words];
  }

  /** Values whose bytes may vary always differ, since a replay must come to the same answer. */
  public boolean areSame(@Nullable T first, @Nullable T second) {
    if (first == null || second == null) {
      return first == null && second == null;
    }
    if (layout != null) {
      return layout.pack(first, words, 0)
          && layout.pack(second, words, layout.words)
          && areHalvesSame();
    }
    if (!codec.isDeterministic()) {
      return false;
    }
    bytes.reset();
    codec.encode(first, bytes);
    int middle = bytes.size();
    codec.encode(second, bytes);
    return Arrays.equals(bytes.array(), 0, middle, bytes.array(), middle, bytes.size());
  }

  private boolean areHalvesSame() {
    int half = words.length / 2;
    long differences = 0;
    for (int i = 0; i < half; i++) {
      differences |= words[i] ^ words[half + i];
    }
    return differences == 0;
  }
}
