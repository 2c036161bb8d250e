package dev.apus.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Gives threads a simulation one at a time. The application's callbacks run once a turn is over, so
 * that they may use the job, or wait for a thread that does.
 */
final class Turns implements Executor {
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Runnable> callbacks = new ArrayList<>();

  <T> T get(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      List<Runnable> due = new ArrayList<>();
      if (lock.getHoldCount() == 1) {
        due.addAll(callbacks);
        callbacks.clear();
      }
      lock.unlock();
      due.forEach(Runnable::run);
    }
  }

  void run(Runnable action) {
    get(
        () -> {
          action.run();
          return true;
        });
  }

  @Override
  public void execute(Runnable callback) {
    if (lock.isHeldByCurrentThread()) {
      callbacks.add(callback);
    } else {
      callback.run();
    }
  }
}
