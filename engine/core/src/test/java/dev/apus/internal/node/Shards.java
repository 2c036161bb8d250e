package dev.apus.internal.node;

import dev.apus.internal.actor.Hosting;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.typed.javadsl.Adapter;

/** Does to a node's shards what a hand-over or a failure would. */
public final class Shards {
  private Shards() {}

  public static Hosting hostingOf(Node node) {
    return node.hosting;
  }

  public static void stop(Node node, String shard) {
    Adapter.toClassic(node.system())
        .actorSelection("/system/sharding/apus/" + URLEncoder.encode(shard, StandardCharsets.UTF_8))
        .tell(PoisonPill.getInstance(), org.apache.pekko.actor.ActorRef.noSender());
  }
}
