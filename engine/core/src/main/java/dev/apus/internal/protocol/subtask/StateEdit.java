package dev.apus.internal.protocol.subtask;

import dev.apus.internal.contracts.state.StateSchema;
import java.util.Optional;

/**
 * A new value for one state of one key, or its deletion.
 *
 * @param id chosen at random by the node that asks, so that a repeated request is known
 * @param number its place among the job's edits, from 1; 0 until the coordinator has taken it
 * @param schema the state's {@link StateSchema}, which says how the value is encoded
 */
public record StateEdit(
    long id, int number, String step, byte[] schema, byte[] key, Optional<byte[]> value) {
  public StateEdit numbered(int next) {
    return new StateEdit(id, next, step, schema, key, value);
  }

  /** All that has to be kept once it is committed. */
  public StateEdit withoutContent() {
    return new StateEdit(id, number, step, new byte[0], new byte[0], Optional.empty());
  }
}
