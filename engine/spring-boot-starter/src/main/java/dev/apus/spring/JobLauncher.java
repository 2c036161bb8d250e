package dev.apus.spring;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;

/**
 * Starts the job of each {@link Pipeline} bean. By default the application's {@link Engine} does,
 * and a bean of this type takes that engine's place.
 */
@FunctionalInterface
public interface JobLauncher {
  /** Returns once the job can be used. The caller closes it. */
  Job start(Pipeline pipeline);
}
