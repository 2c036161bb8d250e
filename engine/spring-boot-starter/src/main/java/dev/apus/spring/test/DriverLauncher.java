package dev.apus.spring.test;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.spring.JobLauncher;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestSettings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Starts each job on a driver, and remembers the latest. */
final class DriverLauncher implements JobLauncher {
  private final TestSettings settings;
  private final Map<String, PipelineDriver> drivers = new ConcurrentHashMap<>();

  DriverLauncher(TestSettings settings) {
    this.settings = settings;
  }

  @Override
  public Job start(Pipeline pipeline) {
    PipelineDriver driver = PipelineDriver.start(pipeline, settings);
    drivers.put(pipeline.name(), driver);
    return driver.job();
  }

  PipelineDriver driverOf(Pipeline pipeline) {
    PipelineDriver driver = drivers.get(pipeline.name());
    if (driver == null) {
      throw new ApusException(
          "A PipelineDriver lasts for one test. Inject it into the test, and not into a bean.");
    }
    return driver;
  }
}
