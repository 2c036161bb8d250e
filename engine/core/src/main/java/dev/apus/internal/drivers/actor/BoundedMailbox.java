package dev.apus.internal.drivers.actor;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * The way into a running subtask's mailbox for messages that their senders repeat. They are dropped
 * once it is full, so a subtask that is stuck in a user's code does not fill the heap.
 */
final class BoundedMailbox {
  private final ActorRef<SubtaskActor.SubtaskMessage> subtask;
  private final int capacity;
  private final Thread thread = Thread.currentThread();
  private volatile boolean interrupted;
  private boolean interruptible;
  private final AtomicInteger queued = new AtomicInteger();

  /** Made on the subtask's thread. */
  BoundedMailbox(ActorRef<SubtaskActor.SubtaskMessage> subtask, int capacity) {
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

  synchronized void interrupt() {
    interrupted = true;
    if (interruptible) {
      thread.interrupt();
    }
  }

  synchronized void admitInterrupts() {
    interruptible = true;
  }

  /** Pekko takes an interrupt for a fatal error, at which an application's system ends the JVM. */
  synchronized void shutOutInterrupts() {
    interruptible = false;
    Thread.interrupted();
  }

  boolean isInterrupted() {
    return interrupted;
  }

  void taken() {
    queued.decrementAndGet();
  }
}
