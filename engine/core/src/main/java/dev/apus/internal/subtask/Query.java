package dev.apus.internal.subtask;

import dev.apus.KeyValue;
import dev.apus.internal.state.Specs;
import dev.apus.internal.store.Cursor;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A question about keyed state. The answer is given once no crash can take it back. */
public sealed interface Query {
  Specs.Queryable<?, ?> state();

  CompletableFuture<Page> answer();

  /** The state of one key. */
  record OfKey(Specs.Queryable<?, ?> state, byte[] key, CompletableFuture<Page> answer)
      implements Query {}

  /** The state of the next keys. */
  record OfKeysAfter(Specs.Queryable<?, ?> state, Cursor cursor, CompletableFuture<Page> answer)
      implements Query {}

  /**
   * Encoded keys with their state.
   *
   * @param next where to go on, if the subtask may have more
   */
  record Page(List<KeyValue<byte[], Object>> entries, Optional<Cursor> next) {}
}
