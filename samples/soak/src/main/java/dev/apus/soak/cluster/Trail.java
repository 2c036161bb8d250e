package dev.apus.soak.cluster;

import dev.apus.codec.Codec;
import java.util.Map;
import java.util.Optional;

/**
 * Nested records that give a schema which can grow for ever: a trail that is one longer has one
 * optional field more, in its innermost record.
 */
interface Trail {
  /** How many of its records are present. */
  int length();

  record End(int place) implements Trail {
    @Override
    public int length() {
      return 1;
    }
  }

  record Link<N extends Trail>(int place, Optional<N> next) implements Trail {
    @Override
    public int length() {
      return 1 + next.map(Trail::length).orElse(0);
    }
  }

  static Trail of(int length) {
    return length == 1 ? new End(length) : new Link<>(length, Optional.of(of(length - 1)));
  }

  static Codec<?> codec(int length) {
    return length == 1
        ? Codec.ofRecord(End.class)
        : Codec.ofRecord(Link.class, Map.of("next", Codec.optionalOf(codec(length - 1))));
  }
}
