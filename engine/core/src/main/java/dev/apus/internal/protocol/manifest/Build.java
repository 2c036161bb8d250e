package dev.apus.internal.protocol.manifest;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.model.graph.Graph;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the nodes that run a job together agree on: its pipeline, as far as that can be compared,
 * and the name that the user has given their build.
 *
 * @param name for people: that of the user, or else the start of the digest
 */
public record Build(String digest, String name) {
  private static final int SHOWN_DIGITS = 8;

  public static Build of(Graph graph, String givenName) {
    Map<String, String> items = new TreeMap<>(PipelineFingerprint.of(graph));
    items.put("the name of the build", givenName);
    String digest = Digests.of(Codec.mapOf(Codec.STRING, Codec.STRING).toBytes(items));
    return new Build(digest, givenName.isEmpty() ? digest.substring(0, SHOWN_DIGITS) : givenName);
  }
}
