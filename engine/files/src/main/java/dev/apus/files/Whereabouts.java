package dev.apus.files;

import java.io.IOException;
import java.util.Optional;

/** Under which name a reader finds its content. */
interface Whereabouts {
  /** Empty while the content is nowhere to be found. */
  Optional<String> name() throws IOException;

  /** Whether a file that has just been opened at its start still begins as the partition does. */
  default boolean confirms(String name) throws IOException {
    return true;
  }

  /** Looks for content that is no longer under a name. Returns false if it is not sought. */
  default boolean search(String lostAt) throws IOException {
    return false;
  }

  static Whereabouts fixed(String name) {
    return () -> Optional.of(name);
  }
}
