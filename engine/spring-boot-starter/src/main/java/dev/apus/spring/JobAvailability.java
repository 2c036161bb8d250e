package dev.apus.spring;

import dev.apus.Job;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationListener;

/**
 * Makes the application neither ready nor live once a job has failed, since only a restart brings
 * that job back.
 */
final class JobAvailability
    implements JobObserver, ApplicationListener<AvailabilityChangeEvent<ReadinessState>> {
  private final ApplicationEventPublisher events;
  private volatile @Nullable Throwable failure;
  private volatile boolean isStopping;

  JobAvailability(ApplicationEventPublisher events) {
    this.events = events;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The job has logged its own failure.
  public void started(Job job) {
    isStopping = false;
    job.completion()
        .exceptionally(
            cause -> {
              failure = cause;
              announce();
              return null;
            });
  }

  @Override
  public void stopping() {
    isStopping = true;
  }

  /** Boot declares the application ready when it has started, and a job may fail before that. */
  @Override
  public void onApplicationEvent(AvailabilityChangeEvent<ReadinessState> event) {
    if (event.getState() == ReadinessState.ACCEPTING_TRAFFIC) {
      announce();
    }
  }

  private void announce() {
    Throwable cause = failure;
    if (cause != null && !isStopping) {
      AvailabilityChangeEvent.publish(events, cause, LivenessState.BROKEN);
      AvailabilityChangeEvent.publish(events, cause, ReadinessState.REFUSING_TRAFFIC);
    }
  }
}
