package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A job's state as its journal has it, now or at a time in the past. Each call reads the journal,
 * within a memory budget, so its {@link JournalReader} must still be open.
 *
 * <p>Subtasks commit on their own, so their states are of one moment only while the job is drained.
 */
public interface StoredState {
  /**
   * One state of one key, as text.
   *
   * @param key for operator state, {@code subtask 0} and so on
   */
  record Row(String step, String state, String key, String value) {}

  /** Gives all keyed and operator state, by step, subtask and key group. It needs no codecs. */
  void forEach(Consumer<Row> each);

  /** As {@link #forEach}, for only the keyed state of the key that is shown as this text. */
  void forKey(String key, Consumer<Row> each);

  /**
   * One key's state. Empty state is absent.
   *
   * @param keys the codec that the step's {@code keyBy} was given
   */
  <K, R> Optional<R> query(String step, KeyedSpec<?, R> state, Codec<K> keys, K key);
}
