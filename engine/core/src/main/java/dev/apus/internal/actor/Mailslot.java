package dev.apus.internal.actor;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * The way into a running subtask's mailbox for messages that their senders repeat. They are dropped
 * once it is full, so a subtask that is stuck in a user's code does not fill the heap.
 */
final class Mailslot {
  private final ActorRef<SubtaskActor.Command> subtask;
  private final int capacity;
  private final Thread thread = Thread.currentThread();
  private volatile boolean interrupted;
  private final AtomicInteger queued = new AtomicInteger();

  /** Made on the subtask's thread. */
  Mailslot(ActorRef<SubtaskActor.Command> subtask, int capacity) {
    this.subtask = subtask;
    this.capacity = capacity;
  }

  void offer(SubtaskActor.Repeatable message) {
    if (queued.incrementAndGet() <= capacity) {
      subtask.tell(message);
    } else {
      queued.decrementAndGet();
    }
  }

  void interrupt() {
    interrupted = true;
    thread.interrupt();
  }

  boolean isInterrupted() {
    return interrupted;
  }

  void taken() {
    queued.decrementAndGet();
  }
}
