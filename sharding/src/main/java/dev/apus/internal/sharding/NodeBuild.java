package dev.apus.internal.sharding;

import java.util.Map;

/**
 * The build that a node runs a job with, and what the node knows of the build that is in charge.
 *
 * @param isReplaced whether the node was in charge once, and another build has taken over
 * @param term rises whenever another build takes charge; 0 if the node knows of none
 */
public record NodeBuild(
    String digest, String name, boolean isReplaced, String digestInCharge, long term) {
  /** It travels as a fingerprint, since the layout of a {@link MembershipUpdate} cannot change. */
  static NodeBuild from(Map<String, String> items) {
    return new NodeBuild(
        items.getOrDefault("digest", ""),
        items.getOrDefault("name", ""),
        Boolean.parseBoolean(items.get("replaced")),
        items.getOrDefault("in charge", ""),
        Long.parseLong(items.getOrDefault("term", "0")));
  }

  Map<String, String> items() {
    return Map.of(
        "digest", digest,
        "name", name,
        "replaced", String.valueOf(isReplaced),
        "in charge", digestInCharge,
        "term", String.valueOf(term));
  }

  NodeBuild knowing(String newInCharge, long newTerm) {
    boolean wasInCharge = isReplaced || digest.equals(digestInCharge);
    return new NodeBuild(
        digest, name, wasInCharge && !digest.equals(newInCharge), newInCharge, newTerm);
  }
}
