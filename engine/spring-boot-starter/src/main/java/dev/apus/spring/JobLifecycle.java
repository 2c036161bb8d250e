package dev.apus.spring;

import dev.apus.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;

/** Starts the jobs once all beans are ready, and drains them before any bean is destroyed. */
final class JobLifecycle implements SmartLifecycle, DisposableBean {
  /**
   * After connection factories (0), and before all that may send or query: task executors (half the
   * greatest phase), web servers and message listeners. They stop in the reverse order.
   */
  private static final int PHASE = Integer.MAX_VALUE / 4;

  private static final Logger LOG = LoggerFactory.getLogger(JobLifecycle.class);

  private final List<ManagedJob> jobs;
  private final Supplier<JobLauncher> launcher;
  private final Iterable<JobObserver> observers;
  private final List<JobObserver> told = new ArrayList<>();
  private volatile boolean isRunning;

  JobLifecycle(
      List<ManagedJob> jobs, Supplier<JobLauncher> launcher, Iterable<JobObserver> observers) {
    this.jobs = jobs;
    this.launcher = launcher;
    this.observers = observers;
  }

  @Override
  public synchronized void start() {
    observers.forEach(told::add);
    try {
      for (ManagedJob managed : jobs) {
        Job job = managed.start(launcher.get());
        told.forEach(observer -> observer.started(job));
        LOG.info("Job '{}' has started", job.name());
      }
    } catch (RuntimeException e) {
      stop();
      throw e;
    }
    isRunning = true;
  }

  /** It blocks, so that Spring's time limit for a phase cannot cut a drain short. */
  @Override
  public synchronized void stop() {
    isRunning = false;
    told.forEach(JobObserver::stopping);
    told.clear();
    jobs.forEach(ManagedJob::beginToStop);
    jobs.forEach(ManagedJob::stop);
  }

  @Override
  public boolean isRunning() {
    return isRunning;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  /**
   * Spring 7 would otherwise close the jobs of a test's idle context, and end their subscribers.
   */
  public boolean isPauseable() {
    return false;
  }

  /** A context that fails after its refresh may be destroyed without being stopped. */
  @Override
  public void destroy() {
    stop();
  }
}
