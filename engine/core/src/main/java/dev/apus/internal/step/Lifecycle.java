package dev.apus.internal.step;

import dev.apus.connector.UnavailableException;
import dev.apus.function.Action;
import dev.apus.internal.state.StateAccess;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs what the steps of one subtask do when they are opened and closed. */
final class Lifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  private final List<Caller> callers;
  private int opened;

  Lifecycle(List<Caller> callers) {
    this.callers = callers;
  }

  void open() {
    for (Caller caller : callers) {
      try {
        perform(caller.context, caller.context.openActions, "open");
      } catch (UnavailableException outage) {
        new OutageWait(caller.context).delayRestart(outage);
        throw outage;
      }
      opened++;
    }
  }

  /** Closes the steps that were opened, whatever happens to each. */
  void close() {
    for (Caller caller : callers.subList(0, opened)) {
      for (Action action : caller.context.closeActions) {
        try {
          perform(caller.context, List.of(action), "close");
        } catch (RuntimeException e) {
          LOG.warn("{}", e.getMessage());
        }
      }
    }
    opened = 0;
  }

  private static void perform(StepContext context, List<Action> actions, String verb) {
    context.access.operator();
    context.access.rollBack();
    context.access.current = null;
    context.access.mode = StateAccess.Mode.READ;
    context.trigger = 0;
    try {
      for (Action action : actions) {
        action.run();
        context.frame.thread.afterCall();
      }
    } catch (Exception e) {
      throw Setback.of("Step '" + context.step.name() + "' could not " + verb, e);
    } finally {
      context.frame.thread.afterCall();
      // Clearing what is empty is no write, but it has a part in the digest.
      context.access.rollBack();
      context.access.mode = StateAccess.Mode.CLOSED;
    }
  }
}
