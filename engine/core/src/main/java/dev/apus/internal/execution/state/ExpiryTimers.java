package dev.apus.internal.execution.state;

import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** For a migration in which states gain a time to live, and their keys a timer to enforce it. */
public final class ExpiryTimers {
  private record Gained(StateSlot state, StateSlot timers, StateDescriptor.Expiry life) {}

  private final List<Gained> gained = new ArrayList<>();
  private final ToLongFunction<TimeDomain> present;

  /** The slots are today's, and the states all that their step has been stored with. */
  public ExpiryTimers(
      List<StateSlot> slots, List<StateSchema> stored, ToLongFunction<TimeDomain> present) {
    this.present = present;
    for (StateSlot slot : slots) {
      StateDescriptor.Expiry life = slot.descriptor.timeToLive();
      if (life != null && isGained(slot.descriptor, stored)) {
        String timers = TimerKind.expiryIn(life.domain()).stateName();
        slots.stream()
            .filter(other -> other.descriptor.name().equals(timers))
            .forEach(other -> gained.add(new Gained(slot, other, life)));
      }
    }
  }

  /** Whether some of what is stored of a state has no time in the domain that it now expires in. */
  public static boolean isGained(StateDescriptor state, List<StateSchema> stored) {
    Optional<TimeDomain> domain = state.schema().expiry();
    return domain.isPresent()
        && stored.stream()
            .anyMatch(old -> old.name().equals(state.name()) && !old.expiry().equals(domain));
  }

  /** Shows a cell with its timers, and then puts it back as its store knows it. */
  public void show(Cell cell, Consumer<Cell> reader) {
    show(cell, reader, 0);
  }

  private void show(Cell cell, Consumer<Cell> reader, int next) {
    if (next == gained.size()) {
      reader.accept(cell);
      return;
    }
    Gained one = gained.get(next);
    Object before = cell.content(one.timers.index);
    if (cell.content(one.state.index) != null) {
      long due = Times.plus(present.applyAsLong(one.life.domain()), one.life.duration().toMillis());
      TimerContent timer = new TimerContent();
      timer.toggle(
          before instanceof TimerContent set && set.size() > 0
              ? Math.min(due, set.earliest())
              : due);
      cell.setContent(one.timers.index, timer);
    }
    show(cell, reader, next + 1);
    cell.setContent(one.timers.index, before);
  }
}
