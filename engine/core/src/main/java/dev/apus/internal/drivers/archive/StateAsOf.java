package dev.apus.internal.drivers.archive;

import dev.apus.ApusException;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.state.StateText;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.execution.store.StateReaders;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.state.KeyedSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A job's state at one time. Each question loads the subtasks that it needs, one at a time. */
record StateAsOf(PastStates states, long time) implements StoredState {
  @Override
  public void forEach(Consumer<Row> each) {
    subtasks().forEach(subtask -> show(subtask, key -> true, true, each));
  }

  @Override
  public void forKey(String key, Consumer<Row> each) {
    subtasks().stream()
        .filter(subtask -> subtask.step().keys().isPresent())
        .forEach(subtask -> show(subtask, key::equals, false, each));
  }

  @Override
  public <K, R> Optional<R> query(String step, KeyedSpec<?, R> state, Codec<K> keys, K key) {
    JobLayout layout = states.layoutAt(time);
    StateView spec = StateView.of(state);
    StoredStep stored = checked(layout, step, spec.descriptor(), keys.schema());
    byte[] bytes = keys.toBytes(key);
    KeyGroups groups = new KeyGroups(layout.keyGroups());
    int group = groups.groupOf(KeyWords.hash(KeyWords.word(bytes, bytes.length)));
    return states.using(
        new StoredSubtask(
            states.job(), layout, stored, groups.ownerOf(group, stored.parallelism())),
        time,
        () -> {
          StateAccess access = new StateAccess(new StateRegistry(step), () -> 0);
          access.register(spec.descriptor());
          return access;
        },
        (access, store) -> {
          Cell cell = store.cells().cell(bytes);
          store.cells().enter(cell);
          access.select(cell);
          access.allow(StateAccess.Mode.READ);
          return access.read(spec);
        });
  }

  private List<StoredSubtask> subtasks() {
    return StoredSubtask.allOf(states.job(), states.layoutAt(time));
  }

  private void show(
      StoredSubtask subtask, Predicate<String> wanted, boolean withOperator, Consumer<Row> each) {
    StoredStep step = subtask.step();
    List<StateDescriptor> asText = StateText.descriptors(step.usersStates());
    states.using(
        subtask,
        time,
        () -> StateAccess.withoutHandles(step.name(), asText),
        (access, store) -> {
          List<StateSlot> keyed = access.slots().stream().filter(slot -> slot.keyed).toList();
          List<StateSlot> shared = access.slots().stream().filter(slot -> !slot.keyed).toList();
          if (withOperator) {
            show(step, shared, access.operator(), "subtask " + subtask.index(), each);
          }
          return store
                  .cells()
                  .pass(
                      KeyCursor.START,
                      cell -> {
                        String key = StateText.ofKey(step.keys().orElseThrow(), cell.key());
                        if (wanted.test(key)) {
                          show(step, keyed, cell, key, each);
                        }
                        return true;
                      })
              == null;
        });
  }

  private static void show(
      StoredStep step, List<StateSlot> slots, Cell cell, String key, Consumer<Row> each) {
    for (StateSlot slot : slots) {
      StateText.of(slot, cell)
          .ifPresent(text -> each.accept(new Row(step.name(), slot.descriptor.name(), key, text)));
    }
  }

  private StoredStep checked(JobLayout layout, String name, StateDescriptor wanted, Schema keys) {
    List<StoredStep> keyed =
        layout.steps().stream()
            .filter(step -> step.keys().isPresent() && !step.usersStates().isEmpty())
            .toList();
    StoredStep step =
        layout
            .step(name)
            .filter(keyed::contains)
            .orElseThrow(
                () ->
                    new ApusException(
                        "At that time job '%s' has no step '%s' with keyed state. Those with some are %s."
                            .formatted(
                                states.job(),
                                name,
                                keyed.stream().map(StoredStep::name).toList())));
    Schema actual = step.keys().orElseThrow();
    if (!Evolution.sameBytes(actual, keys)) {
      throw new ApusException(
          "Step '%s' has keys of %s, not %s. Give the codec of its keyBy."
              .formatted(name, actual, keys));
    }
    List<StateSchema> forms =
        step.states().stream().filter(stored -> stored.name().equals(wanted.name())).toList();
    if (forms.isEmpty()) {
      throw new ApusException(
          "At that time step '%s' has no state '%s'. It has %s."
              .formatted(
                  name,
                  wanted.name(),
                  step.usersStates().stream().map(StateSchema::name).distinct().toList()));
    }
    for (StateSchema form : forms) {
      try {
        StateReaders.check(name, form, wanted);
      } catch (ApusException e) {
        throw new ApusException(
            "At that time state '%s' of step '%s' is %s, which cannot be read as %s. Give the spec that it had then."
                .formatted(wanted.name(), name, form, wanted.schema()),
            e);
      }
    }
    return step;
  }
}
