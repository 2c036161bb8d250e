package dev.apus.internal.job;

import dev.apus.Job;
import java.util.Optional;

/**
 * What the coordinator tells the nodes about their job.
 *
 * @param layout absent until the pipeline has been accepted
 * @param isWhole whether the status has the part of every subtask that is able to give one
 */
public record Bulletin(
    Optional<Layout> layout,
    Figures status,
    boolean isWhole,
    Optional<Job.Outcome> outcome,
    Optional<Failure> failure) {
  public static final Bulletin NONE =
      new Bulletin(Optional.empty(), Figures.NONE, false, Optional.empty(), Optional.empty());
}
