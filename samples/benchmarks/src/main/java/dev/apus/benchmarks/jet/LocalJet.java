package dev.apus.benchmarks.jet;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import dev.apus.benchmarks.workload.Generator;

/**
 * One embedded member on loopback, with exactly-once snapshots every second, which stay in memory.
 */
final class LocalJet {
  private static final String LOOPBACK = "127.0.0.1";

  private LocalJet() {}

  static void runToEnd(Pipeline pipeline) {
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config());
    try {
      member
          .getJet()
          .newJob(
              pipeline,
              new JobConfig()
                  .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                  .setSnapshotIntervalMillis(1000))
          .join();
    } finally {
      member.shutdown();
    }
  }

  private static Config config() {
    Config config =
        new Config()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", LOOPBACK)
            .setProperty("hazelcast.logging.type", "none");
    config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(LOOPBACK);
    // Left on, these would look for other members, on the network and at cloud services.
    JoinConfig join = config.getNetworkConfig().getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    config
        .getJetConfig()
        .setEnabled(true)
        .setCooperativeThreadCount(Generator.PARTITIONS)
        .setBackupCount(0);
    return config;
  }
}
