package dev.apus.internal.actor;

import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.internal.state.StoredView;
import dev.apus.internal.store.Cursor;
import dev.apus.internal.subtask.Query;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A {@link Query} on its way to another node.
 *
 * @param id the same each time that it is repeated
 */
record Question(long id, String state, Subject subject) {
  sealed interface Subject {}

  record OfKey(byte[] key) implements Subject {}

  record OfChange(byte[] key, Optional<Query.Version> seen) implements Subject {}

  record OfKeysAfter(Cursor cursor, int limit) implements Subject {}

  static Question of(long id, Query query) {
    Subject subject;
    if (query instanceof Query.OfChange change) {
      subject = new OfChange(change.key(), Optional.ofNullable(change.seen()));
    } else if (query instanceof Query.OfKeysAfter page) {
      subject = new OfKeysAfter(page.cursor(), page.limit());
    } else {
      subject = new OfKey(((Query.OfKey) query).key());
    }
    return new Question(id, query.state().name(), subject);
  }

  static Codec<Query.Page> codecOfAnswers(StoredView state) {
    return Codec.ofRecord(Query.Page.class)
        .withField("entries", Codec.listOf(KeyValue.codec(Codec.BYTES, state.codec())));
  }

  Query toQuery(StoredView view) {
    CompletableFuture<Query.Page> answer = new CompletableFuture<>();
    if (subject instanceof OfChange change) {
      return new Query.OfChange(view, change.key, change.seen.orElse(null), answer);
    }
    return subject instanceof OfKeysAfter page
        ? new Query.OfKeysAfter(view, page.cursor, page.limit, answer)
        : new Query.OfKey(view, ((OfKey) subject).key, answer);
  }
}
