package dev.apus.internal.model.graph;

import java.util.Map;

/**
 * New names for what a job has stored.
 *
 * @param steps by their old names
 * @param states by {@code step/state}, with the step's new name and the state's old one
 */
public record Renames(Map<String, String> steps, Map<String, String> states) {
  public static final Renames NONE = new Renames(Map.of(), Map.of());

  public static String pathOf(String step, String state) {
    return step + "/" + state;
  }

  public boolean isEmpty() {
    return steps.isEmpty() && states.isEmpty();
  }

  public String newStep(String old) {
    return steps.getOrDefault(old, old);
  }

  public String oldStep(String step) {
    return keyOf(steps, "", step);
  }

  public String newState(String step, String old) {
    return states.getOrDefault(pathOf(step, old), old);
  }

  public String oldState(String step, String state) {
    return keyOf(states, pathOf(step, ""), state);
  }

  private static String keyOf(Map<String, String> names, String prefix, String name) {
    return names.entrySet().stream()
        .filter(rename -> rename.getKey().startsWith(prefix) && rename.getValue().equals(name))
        .map(rename -> rename.getKey().substring(prefix.length()))
        .findAny()
        .orElse(name);
  }
}
