package dev.apus.spring;

import dev.apus.Job;

/** Is told of each job that has started. */
interface JobObserver {
  void started(Job job);

  /** The jobs are about to be closed, because the application is stopping. */
  default void stopping() {}
}
