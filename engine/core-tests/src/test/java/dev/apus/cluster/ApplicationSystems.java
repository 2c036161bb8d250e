package dev.apus.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Actor systems that are set up for a cluster as the manual tells an application to. */
final class ApplicationSystems {
  private ApplicationSystems() {}

  static ActorSystem<Void> start(String name, String settings) {
    Config config =
        ConfigFactory.parseString(
            """
            include classpath("dev/apus/cluster.conf")
            pekko.actor.provider = cluster
            pekko.cluster.jmx.enabled = off
            pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
            """
                + settings);
    return ActorSystem.create(Behaviors.empty(), name, ConfigFactory.load(config));
  }
}
