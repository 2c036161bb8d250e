package dev.apus.benchmarks.lengths;

import static com.hazelcast.function.ComparatorEx.comparingDouble;
import static com.hazelcast.jet.aggregate.AggregateOperations.allOf;
import static com.hazelcast.jet.aggregate.AggregateOperations.counting;
import static com.hazelcast.jet.aggregate.AggregateOperations.minBy;
import static com.hazelcast.jet.config.ProcessingGuarantee.EXACTLY_ONCE;
import static com.hazelcast.jet.pipeline.JournalInitialPosition.START_FROM_OLDEST;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** As {@link ApusLowest}. A map's event journal is Jet's replayable input from an application. */
public class JetLowest {
  record Low(long count, double min) implements Serializable {}

  public static void main(String[] arguments) throws InterruptedException {
    Pipeline pipeline = Pipeline.create();
    pipeline
        .readFrom(Sources.<String, Double>mapJournal("readings", START_FROM_OLDEST))
        .withoutTimestamps()
        .groupingKey(Map.Entry::getKey)
        .rollingAggregate(
            allOf(
                counting(),
                minBy(comparingDouble(Map.Entry<String, Double>::getValue)),
                (count, least) -> new Low(count, least.getValue())))
        .writeTo(Sinks.map("lows"));

    Config config = Peers.newConfig();
    config.getJetConfig().setEnabled(true);
    config.getMapConfig("readings").getEventJournalConfig().setEnabled(true);
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    member.getJet().newJob(pipeline, new JobConfig().setProcessingGuarantee(EXACTLY_ONCE));
    List.of(9.0, 7.0, 8.0).forEach(t -> member.getMap("readings").set("attic", t));
    while (!(member.getMap("lows").get("attic") instanceof Low low && low.count() >= 3)) {
      Thread.sleep(10);
    }
    System.out.println(member.getMap("lows").get("attic"));
    member.shutdown();
  }
}
