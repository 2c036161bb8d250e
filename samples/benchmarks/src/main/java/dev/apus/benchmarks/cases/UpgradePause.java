package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.RollingUpgrade;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The longest pause in results while a cluster's nodes are replaced with those of a new build. */
record UpgradePause(String name, int keys) implements Case {
  @Override
  public String unit() {
    return "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  /** Three nodes share the machine. Loading classes is not to set off full collections. */
  @Override
  public List<String> jvmFlags(Contender contender) {
    return List.of("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:MetaspaceSize=128m");
  }

  @Override
  public Duration extraTime() {
    return Duration.ofMinutes(3);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    try (RollingUpgrade cluster = new RollingUpgrade(keys)) {
      cluster.startFirstBuild();
      Thread.sleep(timing.warmUp().toMillis());
      Duration pause = cluster.upgrade();
      cluster.finishAndVerify();
      return pause.toMillis();
    }
  }
}
