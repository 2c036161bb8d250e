package dev.apus.internal.drivers.actor;

import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link StateQuery} on its way to another node.
 *
 * @param id the same each time that it is repeated
 * @param state its name in the build that runs the job
 * @param type see {@link #typeOf}
 */
record RemoteQuery(long id, String state, String type, Subject subject) {
  sealed interface Subject {}

  record OfKey(byte[] key) implements Subject {}

  record OfChange(byte[] key, Optional<StateQuery.Version> seen) implements Subject {}

  record OfKeysAfter(KeyCursor cursor, int limit) implements Subject {}

  static RemoteQuery of(long id, String state, String type, StateQuery query) {
    Subject subject;
    if (query instanceof StateQuery.OfChange change) {
      subject = new OfChange(change.key(), Optional.ofNullable(change.seen()));
    } else if (query instanceof StateQuery.OfKeysAfter page) {
      subject = new OfKeysAfter(page.cursor(), page.limit());
    } else {
      subject = new OfKey(((StateQuery.OfKey) query).key());
    }
    return new RemoteQuery(id, state, type, subject);
  }

  /** A digest of the type of a state's values, which two builds may differ in. */
  static String typeOf(StateDescriptor state) {
    return Digests.of(Schema.CODEC.toBytes(state.codec().schema()));
  }

  static Codec<StateQuery.Page> codecOfAnswers(Codec<Object> states) {
    return Codec.ofRecord(StateQuery.Page.class)
        .withField("entries", Codec.listOf(KeyValue.codec(Codec.BYTES, states)));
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
