package dev.apus.benchmarks.lengths;

import static com.hazelcast.jet.aggregate.AggregateOperations.pickAny;
import static com.hazelcast.jet.config.ProcessingGuarantee.EXACTLY_ONCE;
import static com.hazelcast.jet.pipeline.JournalInitialPosition.START_FROM_OLDEST;
import static com.hazelcast.jet.pipeline.WindowDefinition.session;
import static java.util.concurrent.TimeUnit.HOURS;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sources;
import dev.apus.benchmarks.lengths.Inputs.Order;
import dev.apus.benchmarks.lengths.Inputs.Payment;
import java.util.Map;

/**
 * As {@link ApusJoin}. Jet's pipelines have no join of two streams by time, so an order and its one
 * payment meet in a session.
 */
public class JetJoin {
  public static void main(String[] arguments) {
    Pipeline pipeline = Pipeline.create();
    var payments =
        pipeline
            .readFrom(Sources.<String, Payment>mapJournal("payments", START_FROM_OLDEST))
            .withTimestamps(entry -> entry.getValue().time(), 0)
            .groupingKey(Map.Entry::getKey);
    pipeline
        .readFrom(Sources.<String, Order>mapJournal("orders", START_FROM_OLDEST))
        .withTimestamps(entry -> entry.getValue().time(), 0)
        .groupingKey(Map.Entry::getKey)
        .window(session(HOURS.toMillis(1)))
        .aggregate2(pickAny(), payments, pickAny())
        .filter(r -> r.result().f0() != null && r.result().f1() != null)
        .map(r -> r.result().f0().getValue().item() + " " + r.result().f1().getValue().cents())
        .writeTo(Peers.printer());

    Config config = Peers.newConfig();
    config.getJetConfig().setEnabled(true);
    config.getMapConfig("default").getEventJournalConfig().setEnabled(true);
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    member.getJet().newJob(pipeline, new JobConfig().setProcessingGuarantee(EXACTLY_ONCE));
    Inputs.ORDERS.forEach(o -> member.getMap("orders").set(o.id(), o));
    Inputs.PAYMENTS.forEach(p -> member.getMap("payments").set(p.order(), p));
  }
}
