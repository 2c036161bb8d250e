package dev.apus.internal.drivers.node;

import static java.util.stream.Collectors.joining;

import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.protocol.log.LogCursor;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.sharding.EntityId;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;

/** Does to a node's shards what a hand-over or a failure would. */
public final class Shards {
  private Shards() {}

  public static ActorSystem<?> systemOf(Node node) {
    return node.system();
  }

  public static boolean isRunning(Node node, EntityId entity) {
    String path =
        Stream.of(entity.shard(), entity.toString())
            .map(part -> URLEncoder.encode(part, StandardCharsets.UTF_8))
            .collect(joining("/"));
    return Adapter.toClassic(node.system())
        .actorSelection("/system/sharding/apus/" + path)
        .resolveOne(Duration.ofSeconds(1))
        .handle((found, failure) -> found != null)
        .toCompletableFuture()
        .join();
  }

  public static void stop(Node node, String shard) {
    Adapter.toClassic(node.system())
        .actorSelection("/system/sharding/apus/" + URLEncoder.encode(shard, StandardCharsets.UTF_8))
        .tell(PoisonPill.getInstance(), org.apache.pekko.actor.ActorRef.noSender());
  }

  public static int retainedRecords(Node node, String job, String stream) {
    LogReader log = Journals.logOf(node.nodeContext.journal, job, stream);
    return (int) (log.endIndex() - LogCursor.fromFirstRetained(log).position().index());
  }
}
