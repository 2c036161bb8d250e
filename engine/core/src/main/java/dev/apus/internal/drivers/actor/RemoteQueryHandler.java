package dev.apus.internal.drivers.actor;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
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

  private record Answers(StateView view, String type, Codec<StateQuery.Page> pages) {
    static Answers about(StateDescriptor state) {
      StateView view = StateView.asStored(state);
      return new Answers(view, RemoteQuery.typeOf(state), RemoteQuery.codecOfAnswers(view.codec()));
    }
  }

  private final Transport transport;
  private final Step step;
  private final Map<String, Answers> answersByState = new HashMap<>();

  /** From the one that was heard longest ago. */
  private final Map<Long, RunningQuery> open = new LinkedHashMap<>();

  RemoteQueryHandler(Transport transport, Step step) {
    this.transport = transport;
    this.step = step;
  }

  /**
   * The query for a question, which is the same object for each repeat until it is answered. There
   * is none for a state that is being dropped, of which the asker will hear.
   */
  Optional<StateQuery> take(RemoteMessage.Asked asked, long now) {
    return step.state(asked.question().state()).map(state -> take(asked, state, now));
  }

  private StateQuery take(RemoteMessage.Asked asked, StateDescriptor state, long now) {
    RunningQuery earlier = open.remove(asked.question().id());
    while (!open.isEmpty()) {
      RunningQuery oldest = open.values().iterator().next();
      if (open.size() < MAX_OPEN && now - oldest.heardAt < WITHDRAWN_AFTER_MILLIS) {
        break;
      }
      oldest.query.answer().cancel(false);
    }
    StateQuery query = earlier == null ? begin(asked, state) : earlier.query;
    open.put(asked.question().id(), new RunningQuery(query, now));
    return query;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback sends any failure.
  private StateQuery begin(RemoteMessage.Asked asked, StateDescriptor state) {
    RemoteQuery question = asked.question();
    Answers answers = answersByState.computeIfAbsent(state.name(), unused -> Answers.about(state));
    Optional<byte[]> schema =
        answers.type.equals(question.type())
            ? Optional.empty()
            : Optional.of(StateSchema.CODEC.toBytes(state.schema()));
    StateQuery query = question.toQuery(answers.view);
    query
        .answer()
        .thenApply(answers.pages::toBytes)
        .whenComplete(
            (page, failure) -> {
              open.remove(question.id());
              if (!query.answer().isCancelled()) {
                transport.tell(
                    asked.replyTo(),
                    new RemoteMessage.Answered(
                        question.id(),
                        failure == null ? page : new byte[0],
                        schema,
                        Optional.ofNullable(failure).map(Throwable::getMessage)));
              }
            });
    return query;
  }
}
