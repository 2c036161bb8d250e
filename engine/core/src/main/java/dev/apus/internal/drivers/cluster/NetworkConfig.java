package dev.apus.internal.drivers.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@link dev.apus.Network} says, as settings for an actor system of the engine's own. */
public record NetworkConfig(
    Endpoint address,
    Endpoint bound,
    List<Endpoint> seeds,
    Optional<Tls> tls,
    boolean allowsPlaintext,
    Duration failureTimeout,
    Duration joinTimeout) {
  static final String SYSTEM_NAME = "apus";

  Config toConfig() {
    if (tls.isEmpty() && !allowsPlaintext) {
      bound.checkIsLoopback(
          "Give it TLS (Network.withTls, --tls-key-store), or allow plain text (Network.allowingPlaintext, --allow-plaintext)");
    }
    Map<String, Object> settings = new HashMap<>();
    settings.put("pekko.remote.artery.canonical.hostname", address.host());
    settings.put("pekko.remote.artery.canonical.port", address.port());
    settings.put("pekko.remote.artery.bind.hostname", bound.host());
    settings.put("pekko.remote.artery.bind.port", bound.port());
    settings.put(
        "pekko.cluster.failure-detector.acceptable-heartbeat-pause", failureTimeout.dividedBy(2));
    settings.put("pekko.cluster.split-brain-resolver.stable-after", failureTimeout.dividedBy(2));
    // The first seed waits this long before it founds a cluster, and the others to ask again.
    settings.put("pekko.cluster.seed-node-timeout", isFirstSeed() ? "5s" : "1s");
    return tls.map(Tls::toConfig)
        .orElseGet(ConfigFactory::empty)
        .withFallback(ConfigFactory.parseMap(settings));
  }

  ApusException notJoined() {
    return new ApusException(
        "Node %s has not been let into a cluster in %d s. Check that it can reach the seeds %s, that the first is running, and that all nodes have the same seeds and %s."
            .formatted(
                address,
                joinTimeout.toSeconds(),
                seeds,
                tls.isPresent() ? "certificates that the others trust" : "no TLS, as this one"));
  }

  /** The address of the node that may found the cluster, by which that is known. */
  public String founder() {
    return (seeds.isEmpty() ? address : seeds.get(0)).toString();
  }

  boolean isFirstSeed() {
    return founder().equals(address.toString());
  }
}
