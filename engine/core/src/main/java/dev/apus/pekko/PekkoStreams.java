package dev.apus.pekko;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Received;
import dev.apus.codec.Codec;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.AsPublisher;
import org.apache.pekko.stream.javadsl.JavaFlowSupport;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;

/** Inboxes and subscriptions as the ends of Pekko streams. */
public final class PekkoStreams {

  private PekkoStreams() {}

  /**
   * Sends each element in order. It completes when the last is journaled, and fails if a send does.
   */
  public static <T> Sink<T, CompletionStage<Done>> sink(Inbox<T> inbox) {
    return JavaFlowSupport.Sink.<T>asPublisher(AsPublisher.WITHOUT_FANOUT)
        .mapMaterializedValue(
            elements -> {
              CompletableFuture<Long> sent = new CompletableFuture<>();
              elements.subscribe(inbox.subscriber(sent));
              return sent.thenApply(count -> Done.done());
            });
  }

  /** The results of a {@link Job#subscription}, each of which the stream has to acknowledge. */
  public static <T> Source<Received<T>, NotUsed> source(
      Job job, String subscription, Codec<T> codec) {
    return JavaFlowSupport.Source.fromPublisher(job.subscription(subscription, codec));
  }
}
