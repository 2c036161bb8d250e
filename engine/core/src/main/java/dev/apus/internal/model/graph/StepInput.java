package dev.apus.internal.model.graph;

import dev.apus.codec.Codec;
import java.util.List;

/**
 * A named input of a step: the union of its feeds.
 *
 * @param timed whether all its records have an event time
 */
public record StepInput(String name, Codec<Object> codec, List<StreamRef> feeds, boolean timed) {
  public boolean isBroadcast() {
    return isRouted(Routing.Kind.BROADCAST);
  }

  public boolean isKeyed() {
    return isRouted(Routing.Kind.KEY);
  }

  private boolean isRouted(Routing.Kind kind) {
    return !feeds.isEmpty() && feeds.stream().allMatch(feed -> feed.routing().kind() == kind);
  }
}
