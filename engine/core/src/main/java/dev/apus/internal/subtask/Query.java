package dev.apus.internal.subtask;

import dev.apus.KeyValue;
import dev.apus.internal.state.Erased;
import dev.apus.internal.state.Specs;
import dev.apus.internal.store.Cursor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A question about keyed state. The answer is given once no crash can take it back. */
public sealed interface Query {
  /** How many of {@link OfChange} may wait at once. Each is looked at whenever an epoch ends. */
  int MAX_WATCHES = 4096;

  Specs.Queryable<?, ?> state();

  CompletableFuture<Page> answer();

  /** The state of one key. */
  record OfKey(Specs.Queryable<?, ?> state, byte[] key, CompletableFuture<Page> answer)
      implements Query {}

  /** The state of one key with its version, as soon as it differs from the one seen, if any. */
  record OfChange(
      Specs.Queryable<?, ?> state,
      byte[] key,
      @Nullable Version seen,
      CompletableFuture<Page> answer)
      implements Query {}

  /** The state of the next keys, at most {@code limit} of them. */
  record OfKeysAfter(
      Specs.Queryable<?, ?> state, Cursor cursor, int limit, CompletableFuture<Page> answer)
      implements Query {
    public OfKeysAfter(Specs.Queryable<?, ?> state, Cursor cursor, CompletableFuture<Page> answer) {
      this(state, cursor, Integer.MAX_VALUE, answer);
    }
  }

  /** A digest of one key's state, and a durable epoch that covers it. */
  record Version(long epoch, byte[] digest) {
    public boolean isOfSameState(@Nullable Version other) {
      return other != null && Arrays.equals(digest, other.digest);
    }
  }

  /**
   * Encoded keys with their state.
   *
   * @param next where to go on, if there may be more
   * @param version given in the answer to {@link OfChange}
   */
  record Page(
      List<KeyValue<byte[], Object>> entries, Optional<Cursor> next, @Nullable Version version) {
    public Page(List<KeyValue<byte[], Object>> entries, Optional<Cursor> next) {
      this(entries, next, null);
    }

    /** The state in an answer about one key. */
    public <R> Optional<R> only() {
      return entries.stream().findFirst().map(entry -> Erased.<R>cast(entry.value()));
    }
  }
}
