package dev.apus.internal.model.state;

import dev.apus.ApusException;
import dev.apus.internal.contracts.state.StateDescriptor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The states that one step has registered, in that sequence, and the rules for adding another. */
public final class StateRegistry {
  /** A key's row tracks its changed states in the bits of a long. */
  private static final int MAX_STATES = Long.SIZE;

  private final String step;
  private final Map<String, StateDescriptor> states = new LinkedHashMap<>();

  public StateRegistry(String step) {
    this.step = step;
  }

  /** Adds a state, unless the same one is there already. */
  public void add(StateDescriptor state) {
    StateDescriptor known = states.getOrDefault(state.name(), state);
    if (!known.schema().equals(state.schema())) {
      throw misuse(
          known,
          "is registered as %s and as %s. Give one of them another name."
              .formatted(known.schema(), state.schema()));
    }
    if (!known.life().equals(state.life())) {
      throw misuse(
          known,
          "is registered to live for %s and for %s. Give both one time to live."
              .formatted(known.life(), state.life()));
    }
    if (states.putIfAbsent(state.name(), state) == null
        && count(state.kind().isKeyed()) > MAX_STATES) {
      throw misuse(
          state,
          "is one more than the %d that a step can have. Join some in a record or a map."
              .formatted(MAX_STATES));
    }
  }

  public List<StateDescriptor> states() {
    return List.copyOf(states.values());
  }

  /** How many are keyed, or how many are not. */
  public int count(boolean keyed) {
    return (int) states.values().stream().filter(state -> state.kind().isKeyed() == keyed).count();
  }

  public ApusException usedOutsideCall(StateDescriptor state) {
    return misuse(state, "was used outside a call. Use it in a handler, or in onOpen.");
  }

  public ApusException misuse(StateDescriptor state, String problem) {
    return new ApusException("State '" + state.name() + "' of step '" + step + "' " + problem);
  }
}
