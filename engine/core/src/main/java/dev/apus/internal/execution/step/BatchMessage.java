package dev.apus.internal.execution.step;

import dev.apus.function.Message;

/** A record of a batch call, by its index in the step's input. */
record BatchMessage(StepInvoker invoker, long attempt, int index, Object value)
    implements Message<Object> {
  StepContext context() {
    return invoker.context;
  }

  int cause() {
    return context().input.causes[index];
  }

  @Override
  public long eventTime() {
    return context().timeOf(cause());
  }

  @Override
  public boolean isLate() {
    return context().isLate(cause());
  }

  @Override
  public String id() {
    if (!context().step.readsIds()) {
      throw context()
          .illegal(
              "reads an id that it did not ask for. Call context.ids() while the step is set up.");
    }
    return context().input.id(index);
  }
}
