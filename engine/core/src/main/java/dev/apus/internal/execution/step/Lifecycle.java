package dev.apus.internal.execution.step;

import dev.apus.connector.UnavailableException;
import dev.apus.function.Action;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.execution.state.StateAccess;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs what the steps of one subtask do when they are opened and closed. */
final class Lifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  private final List<StepInvoker> invokers;
  private int opened;

  Lifecycle(List<StepInvoker> invokers) {
    this.invokers = invokers;
  }

  void open() {
    for (StepInvoker invoker : invokers) {
      try {
        perform(invoker.context, invoker.context.openActions, "open");
      } catch (UnavailableException outage) {
        invoker.context.newWait().delayRestart(outage);
        throw outage;
      }
      opened++;
    }
  }

  /** Closes the steps that were opened, whatever happens to each. */
  void close() {
    for (StepInvoker invoker : invokers.subList(0, opened)) {
      for (Action action : invoker.context.closeActions) {
        try {
          perform(invoker.context, List.of(action), "close");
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
    context.access.select(null);
    context.access.allow(StateAccess.Mode.READ);
    context.setTrigger(0);
    try {
      for (Action action : actions) {
        action.run();
        context.work.thread.afterCall();
      }
    } catch (Exception e) {
      throw RetryableFailure.of("Step '" + context.step.name() + "' could not " + verb, e);
    } finally {
      context.work.thread.afterCall();
      // Clearing what is empty is no write, but it has a part in the digest.
      context.access.rollBack();
      context.access.allow(StateAccess.Mode.CLOSED);
    }
  }
}
