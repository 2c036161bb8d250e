package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Says what the failures of Kafka's clients mean for a job. */
final class KafkaFailures {
  /** A chain of causes may be a loop. */
  private static final int MAX_CAUSES = 32;

  private static final String RIGHTS =
      "A source needs READ on its topics. A sink needs WRITE and READ on its topics,"
          + " and WRITE on transactional ids and READ on groups that begin with apus-.";

  private KafkaFailures() {}

  static <T> T await(Clients clients, Future<T> answer) throws InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw explain(clients, requireNonNull(e.getCause()));
    }
  }

  /** What is neither an outage nor a mistake is left for the engine to try a few times. */
  static RuntimeException explain(Clients clients, Throwable failure) {
    for (Throwable cause : causesOf(failure)) {
      String text = textOf(cause);
      if (cause instanceof UnknownTopicOrPartitionException) {
        return new UnavailableException(clients + " lacks a topic: " + text + ".", failure);
      }
      // A broker's name may resolve only while it is up.
      if (cause instanceof RetriableException || text.startsWith("No resolvable bootstrap")) {
        return new UnavailableException(clients + " is unavailable: " + text + ".", failure);
      }
      if (cause instanceof AuthenticationException) {
        return new ApusException(
            clients + " refuses this client: " + text + ". Check its credentials and certificates.",
            failure);
      }
      if (cause instanceof AuthorizationException) {
        return new ApusException(
            clients + " refuses this client: " + text + ". " + RIGHTS, failure);
      }
      if (cause instanceof ConfigException
          || cause instanceof InvalidConfigurationException
          || cause instanceof InvalidTopicException
          || cause instanceof UnsupportedVersionException) {
        return new ApusException(
            clients
                + " cannot be used like this: "
                + text
                + ". Correct that, and start the job again.",
            failure);
      }
    }
    return failure instanceof RuntimeException unchecked ? unchecked : new KafkaException(failure);
  }

  /**
   * The topics on which a producer's failure shows a right to be missing.
   *
   * @param marked the topic of the transaction's offset, whose refusal names none
   */
  static Set<String> deniedTopics(Throwable failure, String marked) {
    for (Throwable cause : causesOf(failure)) {
      if (cause instanceof TopicAuthorizationException denied
          && !denied.unauthorizedTopics().isEmpty()) {
        return denied.unauthorizedTopics();
      }
      // Older clients give that refusal as a plain KafkaException.
      if (cause instanceof TopicAuthorizationException
          || textOf(cause).contains("Topic authorization failed")) {
        return Set.of(marked);
      }
    }
    return Set.of();
  }

  static boolean isMissingTopic(UnavailableException failure) {
    return failure.getCause() instanceof UnknownTopicOrPartitionException;
  }

  static ApusException lackOfTopic(Clients clients, List<String> topics, Throwable cause) {
    return new ApusException(
        clients + " lacks a topic of " + topics + ". Create it, or check its name.", cause);
  }

  /** Begins with the failure itself. */
  static List<Throwable> causesOf(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .toList();
  }

  static String textOf(Throwable failure) {
    return String.valueOf(failure.getMessage()).replaceFirst("\\.$", "");
  }
}
