package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The "many" side of a join by foreign key. A row's changes and its {@link Partner}s come from
 * different subtasks, in any order. So it keeps the latest answer to each reference until that is
 * removed, and uses the one for its present foreign key. Until that has come, its result stays as
 * it was, so a row that moves is never deleted in between.
 */
public final class ReferenceJoin<K, A, F, B, O> implements Handler<KeyRun> {
  record Answered<F, B>(F foreignKey, Optional<B> row) {}

  private final ValueState<A> left;
  private final ValueHandle<Answered<F, B>> answer;

  /** Only a row whose foreign key is changing has any. */
  private final ListState<Answered<F, B>> otherAnswers;

  private final Function<? super A, ? extends @Nullable F> foreignKeyOf;
  private final ValueEquality<F> foreignKeys;
  private final Pairing<A, B, O> pairing;
  private final RowWriter<K, O> table;

  /** Those of the current key. */
  private final List<Answered<F, B>> answers = new ArrayList<>();

  public ReferenceJoin(
      KeyedContext<K> context,
      Codec<A> lefts,
      Function<? super A, ? extends @Nullable F> foreignKeyOf,
      Codec<F> foreignKeys,
      Codec<B> rights,
      Pairing<A, B, O> pairing,
      RowWriter<K, O> table) {
    Codec<Answered<F, B>> codec =
        Unchecked.cast(
            Codec.ofRecord(
                Answered.class,
                Map.of("foreignKey", foreignKeys, "row", Codec.optionalOf(rights))));
    left = context.register(States.value("left", lefts));
    answer = (ValueHandle<Answered<F, B>>) context.register(States.value("answer", codec));
    otherAnswers = context.register(States.list("other-answers", codec));
    this.foreignKeyOf = foreignKeyOf;
    this.foreignKeys = new ValueEquality<>(foreignKeys);
    this.pairing = pairing;
    this.table = table;
  }

  @Override
  public void handle(KeyRun run) {
    loadAnswers();
    Change<K, A> change = Runs.lastOf(0, run);
    Runs.apply(change, left);
    Partner<K, F, B> partner = null;
    for (int i = 0; i < run.size(); i++) {
      if (run.inputOf(i) == 1) {
        partner = Unchecked.cast(run.get(i));
        note(partner);
      }
    }
    if (partner != null) {
      storeAnswers();
    }
    join(
        change != null ? change.key() : requireNonNull(partner).key(),
        change != null ? change.after() : left.get());
  }

  private void join(K key, Optional<A> row) {
    F foreignKey = row.isPresent() ? foreignKeyOf.apply(row.get()) : null;
    if (foreignKey == null) {
      table.set(key, pairing.apply(row, Optional.empty()));
      return;
    }
    int found = indexOf(foreignKey);
    if (found >= 0) {
      table.set(key, pairing.apply(row, answers.get(found).row));
    }
  }

  private void note(Partner<K, F, B> partner) {
    int found = indexOf(partner.foreignKey());
    if (found >= 0) {
      answers.remove(found);
    }
    if (partner.holds()) {
      answers.add(new Answered<>(partner.foreignKey(), partner.row()));
    }
  }

  private int indexOf(F foreignKey) {
    int index = answers.size() - 1;
    while (index >= 0 && !foreignKeys.areSame(answers.get(index).foreignKey, foreignKey)) {
      index--;
    }
    return index;
  }

  private void loadAnswers() {
    answers.clear();
    if (answer.isPresent()) {
      answers.add(answer.value());
      if (!otherAnswers.isEmpty()) {
        answers.addAll(otherAnswers.get());
      }
    }
  }

  private void storeAnswers() {
    if (answers.isEmpty()) {
      answer.clear();
    } else {
      answer.set(answers.get(0));
    }
    if (answers.size() > 1) {
      otherAnswers.set(answers.subList(1, answers.size()));
    } else if (!otherAnswers.isEmpty()) {
      otherAnswers.clear();
    }
  }
}
