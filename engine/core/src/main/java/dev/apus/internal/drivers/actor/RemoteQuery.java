package dev.apus.internal.drivers.actor;

import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link StateQuery} on its way to another node.
 *
 * @param id the same each time that it is repeated
 */
record RemoteQuery(long id, String state, Subject subject) {
  sealed interface Subject {}

  record OfKey(byte[] key) implements Subject {}

  record OfChange(byte[] key, Optional<StateQuery.Version> seen) implements Subject {}

  record OfKeysAfter(KeyCursor cursor, int limit) implements Subject {}

  static RemoteQuery of(long id, StateQuery query) {
    Subject subject;
    if (query instanceof StateQuery.OfChange change) {
      subject = new OfChange(change.key(), Optional.ofNullable(change.seen()));
    } else if (query instanceof StateQuery.OfKeysAfter page) {
      subject = new OfKeysAfter(page.cursor(), page.limit());
    } else {
      subject = new OfKey(((StateQuery.OfKey) query).key());
    }
    return new RemoteQuery(id, query.state().name(), subject);
  }

  static Codec<StateQuery.Page> codecOfAnswers(StateView state) {
    return Codec.ofRecord(StateQuery.Page.class)
        .withField("entries", Codec.listOf(KeyValue.codec(Codec.BYTES, state.codec())));
  }

  StateQuery toQuery(StateView view) {
    CompletableFuture<StateQuery.Page> answer = new CompletableFuture<>();
    if (subject instanceof OfChange change) {
      return new StateQuery.OfChange(view, change.key, change.seen.orElse(null), answer);
    }
    return subject instanceof OfKeysAfter page
        ? new StateQuery.OfKeysAfter(view, page.cursor, page.limit, answer)
        : new StateQuery.OfKey(view, ((OfKey) subject).key, answer);
  }
}
