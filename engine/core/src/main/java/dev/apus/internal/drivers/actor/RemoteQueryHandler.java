package dev.apus.internal.drivers.actor;

import dev.apus.codec.Codec;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Puts other nodes' questions to one subtask, and sends the answers. Used on its thread. */
final class RemoteQueryHandler {
  /** An asker repeats its question far more often, for as long as it wants the answer. */
  private static final long WITHDRAWN_AFTER_MILLIS = 10_000;

  private static final int MAX_OPEN = 3 * StateQuery.MAX_WATCHES;

  private record RunningQuery(StateQuery query, long heardAt) {}

  private final Transport transport;
  private final Step step;
  private final Map<String, Codec<StateQuery.Page>> codecs = new HashMap<>();

  /** From the one that was heard longest ago. */
  private final Map<Long, RunningQuery> open = new LinkedHashMap<>();

  RemoteQueryHandler(Transport transport, Step step) {
    this.transport = transport;
    this.step = step;
  }

  /** The query for a question, which is the same object for each repeat until it is answered. */
  StateQuery take(RemoteMessage.Asked asked, long now) {
    RunningQuery earlier = open.remove(asked.question().id());
    while (!open.isEmpty()) {
      RunningQuery oldest = open.values().iterator().next();
      if (open.size() < MAX_OPEN && now - oldest.heardAt < WITHDRAWN_AFTER_MILLIS) {
        break;
      }
      oldest.query.answer().cancel(false);
    }
    StateQuery query = earlier == null ? begin(asked) : earlier.query;
    open.put(asked.question().id(), new RunningQuery(query, now));
    return query;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback sends any failure.
  private StateQuery begin(RemoteMessage.Asked asked) {
    RemoteQuery question = asked.question();
    StateView view =
        StateView.asStored(
            step.states().stream()
                .filter(state -> state.name().equals(question.state()))
                .findFirst()
                .orElseThrow());
    Codec<StateQuery.Page> pages =
        codecs.computeIfAbsent(question.state(), unused -> RemoteQuery.codecOfAnswers(view));
    StateQuery query = question.toQuery(view);
    query
        .answer()
        .thenApply(pages::toBytes)
        .whenComplete(
            (page, failure) -> {
              open.remove(question.id());
              if (!query.answer().isCancelled()) {
                transport.tell(
                    asked.replyTo(),
                    new RemoteMessage.Answered(
                        question.id(),
                        failure == null ? page : new byte[0],
                        Optional.ofNullable(failure).map(Throwable::getMessage)));
              }
            });
    return query;
  }
}
