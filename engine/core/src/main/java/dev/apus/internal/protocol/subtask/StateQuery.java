package dev.apus.internal.protocol.subtask;

import dev.apus.KeyValue;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A question about keyed state. The answer is given once no crash can take it back. */
public sealed interface StateQuery {
  /** How many of {@link OfChange} may wait at once. Each is looked at whenever an epoch ends. */
  int MAX_WATCHES = 4096;

  StateView state();

  CompletableFuture<Page> answer();

  /** The state of one key. */
  record OfKey(StateView state, byte[] key, CompletableFuture<Page> answer) implements StateQuery {}

  /** The state of one key with its version, as soon as it differs from the one seen, if any. */
  record OfChange(
      StateView state, byte[] key, @Nullable Version seen, CompletableFuture<Page> answer)
      implements StateQuery {}

  /** The state of the next keys, at most {@code limit} of them. */
  record OfKeysAfter(StateView state, KeyCursor cursor, int limit, CompletableFuture<Page> answer)
      implements StateQuery {
    public OfKeysAfter(StateView state, KeyCursor cursor, CompletableFuture<Page> answer) {
      this(state, cursor, Integer.MAX_VALUE, answer);
    }
  }

  /** A digest of one key's state, and a durable epoch that covers it. */
  record Version(int generation, long epoch, byte[] digest) {
    boolean isAfter(int otherGeneration, long otherEpoch) {
      return generation == otherGeneration ? epoch > otherEpoch : generation > otherGeneration;
    }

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
      List<KeyValue<byte[], Object>> entries, Optional<KeyCursor> next, @Nullable Version version) {
    public Page(List<KeyValue<byte[], Object>> entries, Optional<KeyCursor> next) {
      this(entries, next, null);
    }

    /** The state in an answer about one key. */
    public <R> Optional<R> only() {
      return entries.stream().findFirst().map(entry -> Unchecked.<R>cast(entry.value()));
    }
  }
}
