package dev.apus.soak.cluster;

/** A call's node was killed or downed, so the client cannot know what became of the call. */
final class NodeLost extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NodeLost(String node) {
    super(node + " is gone");
  }
}
