package dev.apus.internal.execution.step;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.connector.SourceContext;
import dev.apus.function.Timer;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.FailureKind;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.failure.Exceptions;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.sharding.KeyWords;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * What becomes of a step's call or record that cannot be used: a dead letter, or the job's failure.
 */
public final class FailureHandler {

  /** Whether any step takes the dead letters. */
  public final boolean areRead;

  private final StepContext context;
  private final Step step;
  private final RecordMetadata causes;
  private final PortOutput deadLetters;

  FailureHandler(StepContext context, boolean areRead) {
    this.areRead = areRead;
    this.context = context;
    step = context.step;
    causes = context.work.causes;
    deadLetters = context.outputs[context.outputs.length - 1];
  }

  /** Makes a dead letter outside any call. */
  public void deadLetter(int cause, String reason, String text, Supplier<String> parentId) {
    BadRecord deadLetter =
        new BadRecord(
            step.name(),
            SourceContext.labelOf(causes.positions.partition(cause)),
            causes.positions.offset(cause),
            reason,
            text);
    deadLetters.addOwn(
        deadLetter, cause, () -> Lineage.id(parentId.get(), context, deadLetters.port, "0"));
  }

  /** Without dead letters the sender refuses such a key, unless it had committed it already. */
  void refuseKeyOf(int index) {
    if (!step.options().deadLettersAreRead()) {
      throw context.illegal(
          "cannot take %s (%s): %s. The step before it has committed that key. Call deadLetters() on this step, without reading them yet, to go on without the record."
              .formatted(
                  causes.describe(context.input.causes[index]),
                  Display.of(context.input.value(index)),
                  KeyWords.UNUSABLE));
    }
    deadLetterRecord(index, KeyWords.UNUSABLE);
  }

  /** Adds to an error of the engine's where it happened. */
  ApusException located(Object subject, Throwable error) {
    return new ApusException(
        "%s This was in step '%s', on %s."
            .formatted(error.getMessage(), step.name(), describe(subject)),
        error.getCause() == null ? error : error.getCause());
  }

  void giveUp(Object subject, Throwable cause, int tries) {
    if (step.kind().isSwift()) {
      throw failure(
          subject,
          cause,
          triedAnd(tries) + "Correct the code, or have it call context.reject for such records.");
    }
    if (!areRead) {
      throw failure(
          subject,
          cause,
          triedAnd(tries)
              + "Correct the code. Once the job has been drained, it can also be changed to read the step's deadLetters().");
    }
    deadLetterSubject(subject, cause.toString());
  }

  void deadLetterSubject(Object subject, String reason) {
    if (context.inBatch) {
      Arrays.stream(context.batch).forEach(index -> deadLetterRecord(index, reason));
    } else if (context.index == StepContext.NO_RECORD) {
      deadLetter(context.cause, reason, describe(subject), () -> "");
    } else {
      deadLetterRecord(context.index, reason);
    }
  }

  /** See {@link Exceptions#isFatal}. */
  ApusException fatal(Object subject, Throwable cause) {
    return failure(
        subject,
        cause,
        Exceptions.kindOf(cause) == FailureKind.REFUSAL
            ? " That is no fault of a record. Correct the connection's settings or rights, and start the job again."
            : "");
  }

  private ApusException failure(Object subject, Throwable cause, String advice) {
    return new ApusException(
        "Step '%s' failed on %s with %s.%s"
            .formatted(step.name(), describe(subject), cause, advice),
        cause);
  }

  private void deadLetterRecord(int index, String reason) {
    RecordColumns input = context.input;
    deadLetter(input.causes[index], reason, Display.of(input.value(index)), () -> input.id(index));
  }

  String describe(Object subject) {
    String key = context.hasKey() ? " of key " + Display.of(context.key()) : "";
    if (context.index == StepContext.NO_RECORD) {
      String other =
          context.trigger == OutputPort.VISITS
              ? "the visit"
              : context.hasKey() ? "the rest of a change" : "a new generation";
      return (subject instanceof Timer timer ? "the timer at " + timer.time() : other) + key;
    }
    String record =
        causes.describe(context.cause)
            + " ("
            + Display.of(context.input.value(context.index))
            + ")";
    return (context.inBatch ? "the batch that starts with " : "") + record + key;
  }

  private static String triedAnd(int tries) {
    return tries == 1 ? " " : " It was tried " + tries + " times. ";
  }
}
