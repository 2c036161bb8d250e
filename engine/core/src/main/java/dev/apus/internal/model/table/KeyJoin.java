package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.state.States;
import dev.apus.state.ValueState;

/** Joins the rows that two tables have under one key. */
public final class KeyJoin<K, A, B, O> implements Handler<KeyRun> {
  private final ValueState<A> left;
  private final ValueState<B> right;
  private final Pairing<A, B, O> pairing;
  private final RowWriter<K, O> table;

  public KeyJoin(
      KeyedContext<K> context,
      Codec<A> lefts,
      Codec<B> rights,
      Pairing<A, B, O> pairing,
      RowWriter<K, O> table) {
    left = context.register(States.value("left", lefts));
    right = context.register(States.value("right", rights));
    this.pairing = pairing;
    this.table = table;
  }

  @Override
  public void handle(KeyRun run) {
    Change<K, A> ofLeft = Runs.lastOf(0, run);
    Change<K, B> ofRight = Runs.lastOf(1, run);
    K key = ofLeft != null ? ofLeft.key() : requireNonNull(ofRight).key();
    Runs.apply(ofLeft, left);
    Runs.apply(ofRight, right);
    table.set(key, pairing.apply(left.get(), right.get()));
  }
}
