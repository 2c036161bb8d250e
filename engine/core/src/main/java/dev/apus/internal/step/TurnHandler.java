package dev.apus.internal.step;

import dev.apus.function.Handler;
import dev.apus.function.Message;
import java.util.List;

/**
 * A batch handler of the engine's own, for the only input of an unkeyed Transform. It is given all
 * the batches of a turn in one call, and its records fail one by one.
 */
public interface TurnHandler<T> extends Handler<List<Message<T>>> {
  /** How many records a turn takes if they are waiting, however long its call then lasts. */
  int recordsWanted();

  /** The thread of the current call. */
  static SubtaskThread threadOf(Message<?> record) {
    return ((BatchMessage) record).context().frame.thread;
  }

  /** Begins a wait in the current call. An outage that the handler throws restarts the subtask. */
  static OutageWait newWait(Message<?> record) {
    return new OutageWait(((BatchMessage) record).context());
  }

  /**
   * Has one record of the current call dealt with as a failed call is, when the handler returns.
   *
   * @return whether the job survives that. If not, the handler should return at once
   */
  static boolean giveUp(Message<?> record, Throwable cause, int tries) {
    BatchMessage message = (BatchMessage) record;
    return message.caller().giveUpInBatch(message.index(), cause, tries);
  }
}
