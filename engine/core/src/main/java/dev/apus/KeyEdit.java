package dev.apus;

import java.time.Instant;
import java.util.Optional;

/**
 * A change that was made to one key's state with {@link Job#set} or {@link Job#delete}, as text.
 *
 * @param value absent for a deletion. A long one is cut short
 */
public record KeyEdit(Instant time, String step, String state, String key, Optional<String> value) {
  @Override
  public String toString() {
    return "state '%s' of key '%s' in step '%s' was %s"
        .formatted(state, key, step, value.map(text -> "set to " + text).orElse("deleted"));
  }
}
