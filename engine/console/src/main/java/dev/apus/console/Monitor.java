package dev.apus.console;

import dev.apus.Job;

/**
 * What shows a run's job. It spares a run without a dashboard the loading of any of its classes.
 */
interface Monitor extends AutoCloseable {
  Monitor NONE =
      new Monitor() {
        @Override
        public void show(Job job) {}

        @Override
        public void showFailure(Throwable failure) {}

        @Override
        public void close() {}
      };

  void show(Job job);

  /** Shows why the run has no job, unless it has one, which tells its own outcome. */
  void showFailure(Throwable failure);

  @Override
  void close();
}
