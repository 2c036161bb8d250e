package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.OrderedMap;
import java.util.Map;

/**
 * Gives rows a new key. While changes are under way, several may claim one key, and the one whose
 * old key is least is shown.
 *
 * @param <M> the old key
 */
public final class FirstMember<K, M, V> implements Handler<KeyRun> {
  private final OrderedMap<byte[], V> members;
  private final Codec<M> oldKeys;
  private final RowWriter<K, V> table;
  private final Encoder scratch = new Encoder();

  public FirstMember(
      KeyedContext<K> context, Codec<M> oldKeys, Codec<V> rows, RowWriter<K, V> table) {
    members = OrderedMap.register(context, "members", SortKeys.CODEC, rows);
    this.oldKeys = oldKeys;
    this.table = table;
  }

  @Override
  public void handle(KeyRun run) {
    K key = null;
    for (int i = 0; i < run.size(); i++) {
      Change<K, KeyValue<M, V>> change = Unchecked.cast(run.get(i));
      key = change.key();
      if (change.before().isPresent() && !members.delete(placeOf(change.before().get()))) {
        throw Counted.neverAdded();
      }
      change.after().ifPresent(member -> members.put(placeOf(member), member.value()));
    }
    Map.Entry<byte[], V> first = members.first();
    table.set(requireNonNull(key), first == null ? null : first.getValue());
  }

  private byte[] placeOf(KeyValue<M, V> member) {
    scratch.reset();
    SortKeys.writeDistinct(member.key(), oldKeys, scratch);
    return scratch.toByteArray();
  }
}
