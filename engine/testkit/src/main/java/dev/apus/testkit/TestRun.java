package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.simulation.Simulation;
import dev.apus.time.Watermarks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pipeline in a simulation whose clock stands still. It is only used during a turn. */
final class TestRun {
  final Turns turns = new Turns();
  final TestPipeline tested;
  final Simulation simulation;
  private final boolean crashes;
  private Runnable onChange = () -> {};
  private @Nullable ApusException failure;
  private boolean isSimulating;
  private boolean isClosed;

  TestRun(Pipeline pipeline, TestSettings settings) {
    tested = new TestPipeline(pipeline, settings);
    simulation = Simulation.stillAt(settings.start.toEpochMilli());
    crashes = settings.crashes;
  }

  void start() {
    tested.startOn(simulation);
    settle();
    tested.collectOutput(simulation);
  }

  /** The listener is called at the end of each {@link #feed}, even one that fails. */
  void onChange(Runnable listener) {
    onChange = listener;
  }

  /** Makes a change, and runs the job until it has done all that it can. */
  void feed(Runnable change) {
    checkOpen();
    try {
      change.run();
      process();
    } finally {
      tested.collectOutput(simulation);
      onChange.run();
    }
  }

  void settle() {
    simulate(() -> simulation.advance(0));
  }

  /** Does something that runs the job, and so may fail it. */
  void simulate(Runnable action) {
    if (failure != null) {
      throw failure;
    }
    isSimulating = true;
    try {
      action.run();
    } catch (ApusException e) {
      failure = e;
      throw e;
    } finally {
      isSimulating = false;
    }
  }

  /** Runs an action that leaves the job's failure to be found in {@link #failure}. */
  void despiteFailure(Runnable action) {
    try {
      action.run();
    } catch (ApusException e) {
      if (!e.equals(failure)) {
        throw e;
      }
    }
  }

  Optional<ApusException> failure() {
    return Optional.ofNullable(failure);
  }

  Optional<Job.Outcome> outcome() {
    return simulation.update().outcome();
  }

  boolean isClosed() {
    return isClosed;
  }

  void close() {
    isClosed = true;
    simulation.close();
  }

  void checkOpen() {
    if (isClosed) {
      throw new ApusException("The driver is closed. Start another.");
    }
    checkOutsideSteps();
  }

  /** The simulation has one thread, so it cannot run on while a step waits for it. */
  void checkOutsideSteps() {
    if (isSimulating) {
      throw new ApusException(
          "A step has called its own job, which the testkit cannot run meanwhile. Call it from a subscriber, or test with Engine.embedded.");
    }
  }

  private void process() {
    tested.announceInput(simulation);
    settle();
    if (outcome().isPresent()) {
      return;
    }
    if (tested.sources.values().stream().allMatch(MemorySource::hasEnded)) {
      simulate(simulation::await);
    } else if (crashes) {
      tested.graph.steps().stream()
          .filter(step -> !timesSilence(step))
          .map(Step::name)
          .forEach(simulation::crash);
      settle();
    }
  }

  /** A source times silence from its own start, so one that kept crashing would never see any. */
  private static boolean timesSilence(Step step) {
    SourceSpec reading = step.reading();
    Watermarks<Object> watermarks = reading == null ? null : reading.watermarks();
    return watermarks != null
        && (watermarks.idleTimeout().isPresent() || watermarks.quietPeriod().isPresent());
  }
}
