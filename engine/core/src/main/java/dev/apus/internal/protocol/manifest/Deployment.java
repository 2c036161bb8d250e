package dev.apus.internal.protocol.manifest;

import dev.apus.internal.model.graph.Renames;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which build is in charge of a job, and whether a switch is under way.
 *
 * @param writer the digest of the build that last had a generation of its own, or empty
 * @param replaced those of the writers before it, for as long as they may have nodes
 * @param term rises whenever another build takes charge
 * @param renamed what has had other names, for nodes of the replaced builds
 */
public record Deployment(
    Build build,
    String writer,
    List<String> replaced,
    long term,
    Optional<Switch> pending,
    Renames renamed) {
  /** That of a job which no coordinator has had since builds are stored. */
  public static final Deployment NONE =
      new Deployment(new Build("", ""), "", List.of(), 0, Optional.empty(), Renames.NONE);

  private static final int MAX_REPLACED = 16;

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

  public boolean isWrittenBy(Build other) {
    return writer.equals(other.digest());
  }

  /** Whether a build came before the one in charge, and so might drop fields that it never knew. */
  public boolean hasReplaced(Build other) {
    return !isOf(other) && (isWrittenBy(other) || replaced.contains(other.digest()));
  }

  /** The digest of an earlier build that may yet read what a node of this one sends. */
  public Optional<String> readerBehind(Build sender) {
    if (isOf(sender)) {
      return Optional.of(writer).filter(unused -> !isWrittenBy(sender));
    }
    return hasReplaced(sender) ? Optional.empty() : Optional.of(build.digest());
  }

  /** Whether all that is left of a switch is for the build in charge to migrate. */
  public boolean awaitsGeneration() {
    return pending.map(Switch::build).equals(Optional.of(build));
  }

  public Deployment givenTo(Build next) {
    return isOf(next) ? this : new Deployment(next, writer, replaced, term + 1, pending, renamed);
  }

  /** Once the build in charge works in a generation of its own. */
  public Deployment running() {
    if (isWrittenBy(build) || awaitsGeneration()) {
      return this;
    }
    List<String> before =
        Stream.concat(Stream.of(writer), replaced.stream())
            .filter(digest -> !digest.isEmpty() && !digest.equals(build.digest()))
            .limit(MAX_REPLACED)
            .toList();
    return new Deployment(build, build.digest(), before, term, pending, renamed);
  }

  /** A build that has been forgotten counts as a new one if it comes back. */
  public Deployment forgetting(Collection<String> digests) {
    List<String> left = replaced.stream().filter(digest -> !digests.contains(digest)).toList();
    return new Deployment(
        build, writer, left, term, pending, left.isEmpty() ? Renames.NONE : renamed);
  }

  public Deployment switchingTo(Build next, int parallelism) {
    return new Deployment(
        build, writer, replaced, term, Optional.of(new Switch(next, parallelism)), renamed);
  }

  public Deployment withoutSwitch() {
    return afterSwitch(Renames.NONE);
  }

  Deployment afterSwitch(Renames applied) {
    return new Deployment(
        build, writer, replaced, term, Optional.empty(), renamed.followedBy(applied));
  }
}
