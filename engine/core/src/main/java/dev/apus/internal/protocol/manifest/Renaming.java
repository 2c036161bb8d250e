package dev.apus.internal.protocol.manifest;

import dev.apus.ApusException;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Renames;
import dev.apus.internal.model.log.LogSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds which of a pipeline's renames a stored job has yet to have, and applies them. */
public final class Renaming {
  private static final Pattern PIN_OF_STEP = Pattern.compile("step '([^']+)'(.*)");

  /** In the value of a step's pin, the names of other steps follow the first word. */
  private static final Pattern LATER_WORD = Pattern.compile("(?<= )[\\w.-]+");

  private Renaming() {}

  /** A rename is due if the layout has the old name, and not the new one. */
  public static Renames dueIn(JobLayout stored, Graph graph) {
    Renames asked = graph.repairs().renames();
    Map<String, String> steps = new TreeMap<>();
    Map<String, String> states = new TreeMap<>();
    for (StoredStep old : stored.steps()) {
      String step =
          newNameOf(old.name(), graph).filter(to -> stored.step(to).isEmpty()).orElse(old.name());
      if (!step.equals(old.name())) {
        steps.put(old.name(), step);
      }
      for (StateSchema state : old.states()) {
        String to = asked.newState(step, state.name());
        if (!old.hasState(to)) {
          states.put(Renames.pathOf(step, state.name()), to);
        }
      }
    }
    return new Renames(steps, states);
  }

  /**
   * The name of the ledger of each of a pipeline's logs, where that is not the log's own.
   *
   * @throws ApusException if two logs would share a ledger
   */
  public static Map<String, String> storedLogNames(Manifest stored, Graph graph) {
    Renames due = dueIn(stored.layout(), graph);
    Map<String, String> logsByLedger = new TreeMap<>();
    Map<String, String> names = new TreeMap<>(ofKeys(stored.storedLogNames(), due));
    for (String log : LogSpec.allOf(graph).keySet()) {
      String ledger = names.computeIfAbsent(log, due::oldStep);
      String other = logsByLedger.put(ledger, log);
      if (other != null) {
        throw new ApusException(
            "Job '%s' still stores '%s' under its former name '%s', which no other inbox or stream can have. Choose another name."
                .formatted(graph.name(), other.equals(ledger) ? log : other, ledger));
      }
    }
    names.entrySet().removeIf(log -> log.getKey().equals(log.getValue()));
    return names;
  }

  static JobLayout of(JobLayout layout, Renames renames) {
    return new JobLayout(
        layout.generation(),
        layout.keyGroups(),
        layout.parallelism(),
        layout.forwarding(),
        layout.steps().stream().map(step -> of(step, renames)).toList(),
        ofKeys(layout.assignments(), renames));
  }

  static Map<String, String> ofPins(Map<String, String> pins, Renames renames) {
    Map<String, String> renamed = new TreeMap<>();
    pins.forEach(
        (setting, value) -> {
          Matcher pin = PIN_OF_STEP.matcher(setting);
          if (pin.matches()) {
            renamed.put(
                "step '" + renames.newStep(pin.group(1)) + "'" + pin.group(2),
                LATER_WORD.matcher(value).replaceAll(word -> renames.newStep(word.group())));
          } else {
            renamed.put(setting, value);
          }
        });
    return renamed;
  }

  static <V> Map<String, V> ofKeys(Map<String, V> bySteps, Renames renames) {
    Map<String, V> renamed = new TreeMap<>();
    bySteps.forEach((step, value) -> renamed.put(renames.newStep(step), value));
    return renamed;
  }

  static StoredStep named(StoredStep step, String name, String stage, List<StateSchema> states) {
    return new StoredStep(
        name,
        step.kind(),
        stage,
        step.hasLedger(),
        step.parallelism(),
        step.shape(),
        step.version(),
        step.keys(),
        states);
  }

  private static StoredStep of(StoredStep old, Renames renames) {
    String name = renames.newStep(old.name());
    return named(
        old,
        name,
        renames.newStep(old.stage()),
        old.states().stream()
            .map(state -> state.named(renames.newState(name, state.name())))
            .toList());
  }

  /**
   * The steps that an operator adds, such as {@code top.ranking}, follow the one it is named by.
   */
  private static Optional<String> newNameOf(String old, Graph graph) {
    Map<String, String> asked = graph.repairs().renames().steps();
    if (asked.containsKey(old) || graph.step(old).isPresent()) {
      return Optional.ofNullable(asked.get(old));
    }
    return new TreeMap<>(asked)
        .entrySet().stream()
            .filter(rename -> old.startsWith(rename.getKey() + "."))
            .map(rename -> rename.getValue() + old.substring(rename.getKey().length()))
            .filter(name -> graph.step(name).isPresent())
            .findFirst();
  }
}
