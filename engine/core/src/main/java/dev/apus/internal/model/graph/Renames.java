package dev.apus.internal.model.graph;

import java.util.Map;
import java.util.TreeMap;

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

  /** From the names before these renames, and from those before the later ones, to the last. */
  public Renames followedBy(Renames later) {
    Map<String, String> allSteps = new TreeMap<>();
    Map<String, String> allStates = new TreeMap<>();
    steps.forEach((old, step) -> allSteps.put(old, later.newStep(step)));
    states.forEach(
        (path, state) -> {
          int slash = path.indexOf('/');
          String step = later.newStep(path.substring(0, slash));
          allStates.put(pathOf(step, path.substring(slash + 1)), later.newState(step, state));
        });
    allSteps.putAll(later.steps);
    allStates.putAll(later.states);
    return new Renames(allSteps, allStates);
  }

  private static String keyOf(Map<String, String> names, String prefix, String name) {
    return names.entrySet().stream()
        .filter(rename -> rename.getKey().startsWith(prefix) && rename.getValue().equals(name))
        .map(rename -> rename.getKey().substring(prefix.length()))
        .findAny()
        .orElse(name);
  }
}
