package dev.apus.internal.protocol.manifest;

import dev.apus.internal.model.graph.Renames;
import java.util.Optional;

/**
 * Which build is in charge of a job, and whether a switch is under way.
 *
 * @param previous the digest of the build that was in charge before, or empty
 * @param term rises whenever another build takes charge
 * @param renamed what the latest generation was given under other names, for nodes of the build
 *     before it
 */
public record Deployment(
    Build build, String previous, long term, Optional<Switch> pending, Renames renamed) {
  /** That of a job which no coordinator has had since builds are stored. */
  public static final Deployment NONE =
      new Deployment(new Build("", ""), "", 0, Optional.empty(), Renames.NONE);

  /**
   * A drain, and then a new generation.
   *
   * @param build the one that is to run the new generation
   * @param parallelism 0 for that of its pipeline
   */
  public record Switch(Build build, int parallelism) {}

  public boolean isOf(Build other) {
    return build.equals(other);
  }

  public boolean isSwitching() {
    return pending.isPresent();
  }

  /** Whether a build is in charge, and has its own generation. */
  public boolean isSettledOn(Build other) {
    return isOf(other) && !isSwitching();
  }

  public boolean follows(Build other) {
    return !isOf(other) && previous.equals(other.digest());
  }

  /** Whether all that is left of a switch is for the build in charge to migrate. */
  public boolean awaitsGeneration() {
    return pending.map(Switch::build).equals(Optional.of(build));
  }

  public Deployment givenTo(Build next) {
    return isOf(next) ? this : new Deployment(next, build.digest(), term + 1, pending, renamed);
  }

  public Deployment switchingTo(Build next, int parallelism) {
    return new Deployment(
        build, previous, term, Optional.of(new Switch(next, parallelism)), renamed);
  }

  public Deployment withoutSwitch() {
    return afterSwitch(renamed);
  }

  Deployment afterSwitch(Renames applied) {
    return new Deployment(build, previous, term, Optional.empty(), applied);
  }
}
