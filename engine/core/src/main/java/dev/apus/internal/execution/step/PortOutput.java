package dev.apus.internal.execution.step;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.function.Message;
import dev.apus.function.Output;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.contracts.schema.ValueLimit;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.Step;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what a step emits to one port, and can take back the current call's part. */
class PortOutput implements Output<Object> {
  /**
   * A call's output is on the heap until it returns, so a loop that never ends must be stopped. A
   * join is exempt: its loops end, and no change of code would get it past a window that it holds.
   */
  static final int MAX_PER_CALL = 10_000_000;

  final OutputPort port;
  final RecordColumns records;
  private final StepContext context;
  private final Codec<Object> codec;
  private final boolean immutable;
  private final long triggers;

  /** Null unless outputs are named after their parents, or are put in order by those names. */
  private final @Nullable Lineage lineage;

  private long attempt = -1;
  private int attemptStart;
  private int emittedInAttempt;

  PortOutput(StepContext context, OutputPort port, boolean needsIds, @Nullable ValueColumn form) {
    this.context = context;
    this.port = port;
    records = new RecordColumns(needsIds, form);
    codec = port.codec();
    immutable = codec.isImmutable();
    triggers = port.triggers();
    lineage = derivesIds(context.step, port, needsIds) ? new Lineage(context, port) : null;
  }

  /** Encoding pays only for outputs that would otherwise be held as objects for a whole turn. */
  static PortOutput of(StepContext context, OutputPort port, boolean needsIds) {
    ValueColumn form =
        derivesIds(context.step, port, needsIds) ? null : ValueColumn.flatFor(port.codec());
    if (form instanceof WordColumn words) {
      return (PortOutput)
          Templates.specialise(
              FlatOutput.class, words.layout, Object.class, context, port, needsIds, words);
    }
    return new PortOutput(context, port, needsIds, context.work.holdsOutput ? form : null);
  }

  private static boolean derivesIds(Step step, OutputPort port, boolean needsIds) {
    return step.namesOutputsByParent() && (needsIds || port.idSuffix() != null);
  }

  @Override
  public void emit(Object value) {
    add(value, soleCause(), context.index);
  }

  @Override
  public void emitAt(long eventTime, Object value) {
    RecordMetadata causes = context.work.causes;
    int row = causes.copy(soleCause());
    causes.setTime(row, eventTime);
    add(value, row, context.index);
  }

  @Override
  public void emitFrom(Message<?> parent, Object value) {
    BatchMessage message = own(parent);
    add(value, message.cause(), message.index());
  }

  @Override
  public void emitFrom(List<? extends Message<?>> parents, Object value) {
    if (parents.isEmpty()) {
      throw context.illegal("emits an output with no parent. Name the records that it comes from.");
    }
    if (parents.size() == 1) {
      emitFrom(parents.get(0), value);
      return;
    }
    if (context.step.kind().isSwift() && !context.step.options().mayMerge()) {
      throw context.illegal(
          "emits an output with several parents. Name one, or call allowBatchingWithRelaxedGuarantees on the SwiftMap.");
    }
    RecordMetadata causes = context.work.causes;
    int row = causes.copy(own(parents.get(0)).cause());
    for (Message<?> parent : parents) {
      int cause = own(parent).cause();
      causes.setTime(row, Math.min(causes.time(row), causes.time(cause)));
      causes.setLate(row, causes.isLate(row) || causes.isLate(cause));
    }
    Object own = admit(value);
    if (lineage == null) {
      records.add(own, row);
    } else {
      lineage.addMerged(
          own, row, parents.stream().map(parent -> own(parent).index()).toList(), context.input);
    }
  }

  /** Adds a record that the engine made, outside any call. */
  void addOwn(Object value, int cause, Supplier<String> id) {
    records.add(value, cause);
    records.identify(id);
  }

  /** Whether emitting is no more than adding to the records. */
  boolean takesValuesAsTheyAre() {
    return immutable && lineage == null && !context.access.provesEncodable();
  }

  /** See {@link #takesValuesAsTheyAre}. */
  void addAsItIs(@Nullable Object value, int cause) {
    records.add(refusingNull(value), cause);
  }

  private Object refusingNull(@Nullable Object value) {
    if (value == null) {
      throw new NullPointerException(
          "Null was emitted to output '" + port.name() + "'. Emit nothing instead.");
    }
    return value;
  }

  boolean derivesIds() {
    return lineage != null;
  }

  /** Ends a call that returned. */
  void finishCall() {
    if (lineage != null) {
      lineage.moveInto(records);
    }
  }

  /** Where in the records the output of the current attempt begins. */
  int firstOfAttempt() {
    return attempt == context.attempt ? attemptStart : records.size;
  }

  void rollBack() {
    if (attempt == context.attempt) {
      records.truncate(attemptStart);
      if (lineage != null) {
        lineage.discard();
      }
    }
  }

  private void add(Object value, int cause, int parent) {
    Object own = admit(value);
    if (lineage == null) {
      records.add(own, cause);
    } else {
      lineage.add(own, cause, parent, context.input);
    }
  }

  private Object admit(Object value) {
    countEmission();
    refusingNull(value);
    if (context.access.provesEncodable()) {
      ValueLimit.check(codec.toBytes(value).length);
    }
    return immutable ? value : codec.copy(value);
  }

  final void countEmission() {
    if ((triggers & context.trigger) == 0) {
      throw undeclared();
    }
    if (attempt != context.attempt) {
      attempt = context.attempt;
      attemptStart = records.size;
      emittedInAttempt = 1;
    } else if (++emittedInAttempt > MAX_PER_CALL && !context.step.hasUnlimitedCalls()) {
      throw tooMany();
    }
  }

  final int soleCause() {
    if (context.inBatch) {
      throw context.illegal("emits from a batch without naming the parent. Use emitFrom.");
    }
    return context.cause;
  }

  @SuppressWarnings("ReferenceEquality") // A message belongs to one step of one subtask.
  private BatchMessage own(Message<?> parent) {
    if (parent instanceof BatchMessage message
        && message.context() == context
        && message.attempt() == context.attempt) {
      return message;
    }
    throw context.illegal(
        "names a parent that is not in the current batch. Do not keep messages between calls.");
  }

  final ApusException tooMany() {
    return context.illegal(
        "emits more than %d records to output '%s' in one call. Look for a loop that does not end, or split the work over more records, keys or windows."
            .formatted(MAX_PER_CALL, port.name()));
  }

  private ApusException undeclared() {
    long trigger = context.trigger;
    if (trigger == 0) {
      return context.illegal(
          "emits outside a call. Emit from a handler, on the thread that called it.");
    }
    boolean fromInput = (trigger & OutputPort.INPUTS) != 0;
    String from =
        fromInput
            ? "input '"
                + context.step.inputs().get(Long.numberOfTrailingZeros(trigger)).name()
                + "'"
            : trigger == OutputPort.TIMERS ? "a timer" : "a visit";
    String fix =
        fromInput || !context.step.kind().isSwift()
            ? "Add that to the output's dependingOn."
            : "Make the step a Transform.";
    return context.illegal(
        "emits from "
            + from
            + " to output '"
            + port.name()
            + "', which does not depend on it. "
            + fix);
  }
}
