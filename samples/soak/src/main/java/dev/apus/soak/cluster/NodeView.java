package dev.apus.soak.cluster;

import dev.apus.JobStatus;
import java.util.List;

/**
 * The job's status, as one node gives it.
 *
 * @param nodes how many have started the job
 * @param hostingBuild the build in charge, or 0 if it has no node
 */
record NodeView(int nodes, int hostingBuild, int parallelism, String notices) {
  static final NodeView NONE = new NodeView(0, 0, 0, "");

  static NodeView of(JobStatus status) {
    List<JobStatus.Node> nodes = status.nodes();
    return new NodeView(
        nodes.size(),
        nodes.stream()
            .filter(JobStatus.Node::isHosting)
            .mapToInt(node -> Integer.parseInt(node.build()))
            .findAny()
            .orElse(0),
        status.parallelism(),
        String.join(" ", status.notices()));
  }

  static NodeView parse(String text) {
    String[] words = text.split(" ", 4);
    return new NodeView(
        Integer.parseInt(words[0]),
        Integer.parseInt(words[1]),
        Integer.parseInt(words[2]),
        words[3]);
  }

  String toText() {
    return "%d %d %d %s".formatted(nodes, hostingBuild, parallelism, notices);
  }

  boolean asksForBuild(int build) {
    return notices.contains("Start a node of build " + build + ".");
  }
}
