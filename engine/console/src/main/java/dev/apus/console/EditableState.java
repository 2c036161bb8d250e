package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.state.KeyedSpec;
import dev.apus.state.ListSpec;
import dev.apus.state.MapSpec;
import java.util.List;
import java.util.Map;

/**
 * A keyed state that operators may change, with {@code set}, {@code delete} and {@code
 * --initial-state}. The classes say how to read its keys and values from text. They may be text,
 * numbers, booleans, times, UUIDs, enums, and records or sealed interfaces of records whose fields
 * are any of these, or optionals, lists, sets and maps of them.
 */
public final class EditableState {
  private final String step;
  private final KeyedSpec<?, Object> state;
  private final ValueType keys;
  private final ValueType values;

  @SuppressWarnings("unchecked") // The factories have matched the values' type with the state's.
  private EditableState(String step, KeyedSpec<?, ?> state, Class<?> keys, ValueType values) {
    this.step = step;
    this.state = (KeyedSpec<?, Object>) state;
    this.keys = ValueType.of(keys);
    this.values = values;
  }

  /**
   * Declares a step's value, reducing or aggregating state. An aggregate can only be deleted.
   *
   * @param keys the class of the keys that the step's {@code keyBy} gives
   */
  public static <V> EditableState of(
      String step, KeyedSpec<?, V> state, Class<?> keys, Class<V> value) {
    return new EditableState(step, state, keys, ValueType.of(value));
  }

  /** As {@link #of}, for list state. */
  public static <E> EditableState ofList(
      String step, ListSpec<E> state, Class<?> keys, Class<E> element) {
    return new EditableState(step, state, keys, ValueType.of(List.class, element));
  }

  /** As {@link #of}, for map state. */
  public static <K, V> EditableState ofMap(
      String step, MapSpec<K, V> state, Class<?> keys, Class<K> mapKey, Class<V> mapValue) {
    return new EditableState(step, state, keys, ValueType.of(Map.class, mapKey, mapValue));
  }

  /** Finds the one that is written {@code STEP/STATE}. */
  static EditableState named(String path, List<EditableState> declared) {
    if (declared.isEmpty()) {
      throw new ApusException(
          "This job has no state that can be edited. Send a correction through its input, or declare the state in ConsoleJob.editableStates.");
    }
    return declared.stream()
        .filter(one -> one.path().equals(path))
        .findAny()
        .orElseThrow(
            () ->
                new ApusException(
                    "This job has no state %s that can be edited. Give one of %s."
                        .formatted(
                            BadValueException.quoted(path),
                            declared.stream().map(EditableState::path).toList())));
  }

  String path() {
    return step + "/" + state.name();
  }

  String step() {
    return step;
  }

  KeyedSpec<?, Object> state() {
    return state;
  }

  ValueType keys() {
    return keys;
  }

  ValueType values() {
    return values;
  }
}
