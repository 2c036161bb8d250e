package dev.apus.internal.drivers.query;

import dev.apus.KeyValue;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Goes over one state's keys, from subtask to subtask in the order of key groups. */
record StateScan(String step, StateView state, QueryRetrier asker) {
  /**
   * The next keys of the whole step. Only the last page can be empty. Cancelling it withdraws its
   * query.
   */
  CompletableFuture<StateQuery.Page> page(KeyCursor from, int limit) {
    CompletableFuture<Void> search = new CompletableFuture<>();
    CompletableFuture<StateQuery.Page> page = fill(new ArrayList<>(), from, limit, search);
    Futures.cancelAfter(page, search);
    return page;
  }

  /** Blocks for each page, and holds one at a time. */
  Iterator<KeyValue<byte[], Object>> iterator() {
    return new Iterator<>() {
      private Iterator<KeyValue<byte[], Object>> entries = Collections.emptyIterator();
      private Optional<KeyCursor> cursor = Optional.of(KeyCursor.START);

      @Override
      public boolean hasNext() {
        if (!entries.hasNext() && cursor.isPresent()) {
          StateQuery.Page page = Futures.await(page(cursor.get(), Integer.MAX_VALUE));
          entries = page.entries().iterator();
          cursor = page.next();
        }
        return entries.hasNext();
      }

      @Override
      public KeyValue<byte[], Object> next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return entries.next();
      }
    };
  }

  private CompletableFuture<StateQuery.Page> fill(
      List<KeyValue<byte[], Object>> entries,
      KeyCursor from,
      int limit,
      CompletableFuture<?> search) {
    Optional<KeyOwners.Owner> owner = ownerOf(from);
    StateQuery query =
        new StateQuery.OfKeysAfter(state, from, limit - entries.size(), new CompletableFuture<>());
    Futures.cancelAfter(search, query.answer());
    return asker
        .ask(step, from.group(), query)
        .thenCompose(
            part -> {
              if (!owner.equals(ownerOf(from))) {
                // Either generation may have answered, and their subtasks end at other groups.
                return fill(entries, from, limit, search);
              }
              entries.addAll(part.entries());
              Optional<KeyCursor> next = part.next().or(() -> owner.flatMap(this::after));
              // A subtask that stops before its end has met the limit, or its own bound on size.
              boolean isFull = part.next().isPresent() && !entries.isEmpty();
              return isFull || next.isEmpty()
                  ? CompletableFuture.completedFuture(new StateQuery.Page(entries, next))
                  : fill(entries, next.get(), limit, search);
            });
  }

  private Optional<KeyOwners.Owner> ownerOf(KeyCursor cursor) {
    return asker.owners.ownerOf(step, state.name(), cursor.group());
  }

  private Optional<KeyCursor> after(KeyOwners.Owner owner) {
    return owner.endGroup() == asker.owners.groups().count()
        ? Optional.empty()
        : Optional.of(new KeyCursor(owner.endGroup(), null));
  }
}
