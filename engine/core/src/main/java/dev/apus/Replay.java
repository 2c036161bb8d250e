package dev.apus;

import dev.apus.connector.Source;
import java.time.Instant;

/**
 * What a job has journaled, as a source for another. It comes from {@link JournalReader#replay}.
 */
public interface Replay<T, P> extends Source<T, P> {
  /** Begins with what was journaled at a time, by the engine's clock, instead of at the start. */
  Replay<T, P> since(Instant time);

  /** Keeps reading as more is journaled, instead of ending where the stream does now. */
  Replay<T, P> following();
}
