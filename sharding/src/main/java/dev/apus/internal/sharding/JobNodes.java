package dev.apus.internal.sharding;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The nodes that have one job open, as one of them knows them at one moment. */
public final class JobNodes {
  /**
   * One of them.
   *
   * @param isFit whether it reaches the journal
   */
  record Participant(
      Member member,
      Registration registration,
      NodeBuild build,
      boolean isReachable,
      boolean isFit) {
    boolean isAt(Registration.Standing standing) {
      return registration.stage() == standing;
    }

    boolean isAdmitted() {
      return !isAt(Registration.Standing.APPLYING);
    }

    boolean staysOn() {
      return isReachable && isAt(Registration.Standing.REGISTERED);
    }
  }

  private final Member self;

  /** The oldest first. */
  private final List<Participant> all;

  JobNodes(Member self, List<Participant> all) {
    this.self = self;
    this.all = all;
  }

  /** Whether some node has seen the job run, and still has it open. */
  public boolean isUnderWay() {
    return all.stream().anyMatch(node -> !node.registration.subtasks().isEmpty());
  }

  /** Whether another node would go on with the job, in this node's build. */
  public boolean hasSuccessor() {
    return othersOfOwnBuild().anyMatch(Participant::staysOn);
  }

  /**
   * As {@link #hasSuccessor}, counting nodes that are still applying or cannot be reached just now.
   */
  public boolean mayHaveSuccessor() {
    return othersOfOwnBuild().anyMatch(node -> !node.isAt(Registration.Standing.LEAVING));
  }

  /** The build that is to follow this node's: that of the youngest node which stands by. */
  public Optional<NodeBuild> nextBuild() {
    return all.stream()
        .filter(node -> node.staysOn() && !node.build.isReplaced() && !isOfOwnBuild(node))
        .map(Participant::build)
        .reduce((older, younger) -> younger);
  }

  /** Whether a node of a build has been admitted, and is still a member. */
  public boolean include(String digest) {
    return all.stream().anyMatch(node -> node.isAdmitted() && node.build.digest().equals(digest));
  }

  public boolean isLeaving() {
    return own().filter(Participant::staysOn).isEmpty();
  }

  /** Whether any other node stays on, in whichever build. */
  public boolean hasOthers() {
    return all.stream().anyMatch(node -> node.staysOn() && !node.member.equals(self));
  }

  /** The build of each admitted node, by its address. */
  public Map<String, NodeBuild> builds() {
    Map<String, NodeBuild> builds = new LinkedHashMap<>();
    all.stream()
        .filter(Participant::isAdmitted)
        .forEach(node -> builds.put(node.member.address(), node.build));
    return builds;
  }

  /**
   * Where the job's shards belong: with the build in charge, and if that has no node, with any
   * other, so that the job's logs are still served.
   */
  public JobHosts hosts() {
    String inCharge =
        all.stream()
            .map(Participant::build)
            .max(Comparator.comparingLong(NodeBuild::term))
            .map(NodeBuild::digestInCharge)
            .orElse("");
    Comparator<Participant> bestFirst =
        Comparator.comparing((Participant node) -> !node.build.digest().equals(inCharge))
            .thenComparing(node -> !node.staysOn())
            .thenComparing(node -> node.staysOn() && !node.isFit)
            .thenComparing(node -> node.build.isReplaced());
    List<Participant> able =
        all.stream()
            .filter(node -> node.isReachable && node.isAdmitted())
            .sorted(bestFirst)
            .toList();
    List<Participant> hosts =
        able.stream().filter(node -> bestFirst.compare(node, able.get(0)) == 0).toList();
    return new JobHosts(
        hosts.stream().map(node -> node.member.address()).toList(),
        hosts.stream()
            .map(node -> node.registration.subtasks())
            .filter(subtasks -> !subtasks.isEmpty())
            .findFirst()
            .orElse(Map.of()));
  }

  private Optional<Participant> own() {
    return all.stream().filter(node -> node.member.equals(self)).findAny();
  }

  private boolean isOfOwnBuild(Participant node) {
    return own().map(me -> me.build.digest().equals(node.build.digest())).orElse(true);
  }

  private Stream<Participant> othersOfOwnBuild() {
    return all.stream().filter(node -> !node.member.equals(self) && isOfOwnBuild(node));
  }
}
