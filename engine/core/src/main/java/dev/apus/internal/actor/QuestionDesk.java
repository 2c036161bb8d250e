package dev.apus.internal.actor;

import dev.apus.codec.Codec;
import dev.apus.internal.graph.Step;
import dev.apus.internal.state.StoredView;
import dev.apus.internal.subtask.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Puts other nodes' questions to one subtask, and sends the answers. Used on its thread. */
final class QuestionDesk {
  /** An asker repeats its question far more often, for as long as it wants the answer. */
  private static final long WITHDRAWN_AFTER_MILLIS = 10_000;

  private static final int MAX_OPEN = 3 * Query.MAX_WATCHES;

  private record Open(Query query, long heardAt) {}

  private final Post post;
  private final Step step;
  private final Map<String, Codec<Query.Page>> codecs = new HashMap<>();

  /** From the one that was heard longest ago. */
  private final Map<Long, Open> open = new LinkedHashMap<>();

  QuestionDesk(Post post, Step step) {
    this.post = post;
    this.step = step;
  }

  /** The query for a question, which is the same object for each repeat until it is answered. */
  Query take(Letter.Asked asked, long now) {
    Open earlier = open.remove(asked.question().id());
    while (!open.isEmpty()) {
      Open oldest = open.values().iterator().next();
      if (open.size() < MAX_OPEN && now - oldest.heardAt < WITHDRAWN_AFTER_MILLIS) {
        break;
      }
      oldest.query.answer().cancel(false);
    }
    Query query = earlier == null ? begin(asked) : earlier.query;
    open.put(asked.question().id(), new Open(query, now));
    return query;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback sends any failure.
  private Query begin(Letter.Asked asked) {
    Question question = asked.question();
    StoredView view =
        new StoredView(
            step.states().stream()
                .filter(state -> state.name().equals(question.state()))
                .findFirst()
                .orElseThrow());
    Codec<Query.Page> pages =
        codecs.computeIfAbsent(question.state(), unused -> Question.codecOfAnswers(view));
    Query query = question.toQuery(view);
    query
        .answer()
        .thenApply(pages::toBytes)
        .whenComplete(
            (page, failure) -> {
              open.remove(question.id());
              if (!query.answer().isCancelled()) {
                post.tell(
                    asked.replyTo(),
                    new Letter.Answered(
                        question.id(),
                        failure == null ? page : new byte[0],
                        Optional.ofNullable(failure).map(Throwable::getMessage)));
              }
            });
    return query;
  }
}
