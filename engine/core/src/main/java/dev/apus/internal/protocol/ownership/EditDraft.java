package dev.apus.internal.protocol.ownership;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.KeyEdit;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.execution.state.StateText;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.protocol.subtask.StateEdit;
import dev.apus.state.KeyedSpec;
import java.time.Instant;
import java.util.Optional;

/**
 * An edit of one key's state, checked and encoded where it is asked for, since one that failed in
 * its subtask would stop the job.
 *
 * @param text the value, for people
 */
public record EditDraft(
    Step step, StateDescriptor state, byte[] key, Optional<byte[]> value, Optional<String> text) {
  private static final int MAX_BYTES = 256 << 10;

  public EditDraft {
    int size = key.length + value.map(bytes -> bytes.length).orElse(0);
    if (size > MAX_BYTES) {
      throw new ApusException(
          "An edit of state '%s' has %d bytes, and the limit is %d. Send so large a correction through the step's input."
              .formatted(state.name(), size, MAX_BYTES));
    }
  }

  public static EditDraft setting(Step step, KeyedSpec<?, ?> state, Object key, Object value) {
    step.checkIsSettable(state);
    StateView view = StateView.asStored(step.state(state.name()).orElseThrow());
    byte[] bytes;
    try {
      bytes = view.codec().toBytes(value);
      view.codec().fromBytes(bytes);
    } catch (RuntimeException e) {
      throw new ApusException(
          "State '%s' of step '%s' cannot hold %s: %s. Give a value of its type."
              .formatted(state.name(), step.name(), Display.of(value), e.getMessage()),
          e);
    }
    String text = Display.cut(StateText.of(view, value));
    return new EditDraft(
        step, view.descriptor(), step.encodeKey(state, key), Optional.of(bytes), Optional.of(text));
  }

  public static EditDraft deleting(Step step, KeyedSpec<?, ?> state, Object key) {
    step.checkIsEditable(state);
    return new EditDraft(
        step,
        step.state(state.name()).orElseThrow(),
        step.encodeKey(state, key),
        Optional.empty(),
        Optional.empty());
  }

  StateEdit toEdit(long id) {
    return new StateEdit(id, 0, step.name(), StateSchema.CODEC.toBytes(state.schema()), key, value);
  }

  KeyEdit shownAt(Instant time) {
    String keyText = Display.cut(StateText.ofKey(requireNonNull(step.keys()).schema(), key));
    return new KeyEdit(time, step.name(), state.name(), keyText, text);
  }
}
