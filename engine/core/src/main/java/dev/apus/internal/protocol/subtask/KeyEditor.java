package dev.apus.internal.protocol.subtask;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.step.KeyedCalls;
import dev.apus.internal.execution.store.StateReaders;
import dev.apus.internal.model.graph.Step;
import java.util.List;
import java.util.Optional;

/** Makes the edits that a subtask is directed to, each once and in the order of their numbers. */
record KeyEditor(Step step, StateAccess access, KeyedCalls keyed, Counters counters) {
  Optional<StateEdit> next(Directive directive) {
    List<StateEdit> edits = directive.edits();
    return edits.isEmpty()
        ? Optional.empty()
        : edits.stream().filter(edit -> edit.number() > counters.of(Counts.LAST_EDIT)).findFirst();
  }

  /** After a crash, the build may have another type for the state, or have dropped it. */
  void make(StateEdit edit) {
    StateSchema stored = StateSchema.CODEC.fromBytes(edit.schema());
    step.state(stored.name())
        .ifPresent(
            state -> {
              Codec<Object> values = StateReaders.ofWhole(step.name(), stored, state);
              keyed.edit(
                  edit.key(),
                  () ->
                      access.write(StateView.asStored(state), edit.value().map(values::fromBytes)));
            });
    counters.add(Counts.LAST_EDIT, edit.number() - counters.of(Counts.LAST_EDIT));
  }
}
