package dev.apus.benchmarks.lengths;

import static com.hazelcast.jet.aggregate.AggregateOperations.averagingDouble;
import static com.hazelcast.jet.config.ProcessingGuarantee.EXACTLY_ONCE;
import static com.hazelcast.jet.pipeline.JournalInitialPosition.START_FROM_OLDEST;
import static com.hazelcast.jet.pipeline.WindowDefinition.tumbling;
import static java.util.concurrent.TimeUnit.HOURS;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sources;
import dev.apus.benchmarks.lengths.Inputs.Reading;
import java.time.Instant;
import java.util.Map;

/** As {@link ApusAverage}. */
public class JetAverage {
  public static void main(String[] arguments) {
    Pipeline pipeline = Pipeline.create();
    pipeline
        .readFrom(Sources.<String, Reading>mapJournal("readings", START_FROM_OLDEST))
        .withTimestamps(entry -> entry.getValue().time(), 0)
        .groupingKey(Map.Entry::getKey)
        .window(tumbling(HOURS.toMillis(1)))
        .aggregate(averagingDouble(entry -> entry.getValue().temperature()))
        .map(r -> r.key() + " " + Instant.ofEpochMilli(r.start()) + " " + r.result())
        .writeTo(Peers.printer());

    Config config = Peers.newConfig();
    config.getJetConfig().setEnabled(true);
    config.getMapConfig("readings").getEventJournalConfig().setEnabled(true);
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    member.getJet().newJob(pipeline, new JobConfig().setProcessingGuarantee(EXACTLY_ONCE));
    Inputs.READINGS.forEach(r -> member.getMap("readings").set(r.sensor(), r));
  }
}
