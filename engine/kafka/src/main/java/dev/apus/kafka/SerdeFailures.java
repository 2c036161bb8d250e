package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.connector.UserFailures;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Tells a record's own flaw from the trouble that a serializer or a deserializer has with another
 * system, such as a registry of schemas.
 */
final class SerdeFailures {
  /** As Confluent's client and the JDK's word it. A longer code begins with the HTTP status. */
  private static final Pattern STATUS =
      Pattern.compile("(?:; error code: |^Server returned HTTP response code: )([45]\\d\\d)");

  private static final Pattern HTTP_CLIENT =
      Pattern.compile(
          "(sun\\.net\\.www|jdk\\.internal\\.net\\.http|org\\.apache\\.(hc|http))\\..*");

  private SerdeFailures() {}

  /** Returns only if the record is to blame. Otherwise the job waits or stops. */
  static void throwUnlessFlaw(String who, RuntimeException failure) {
    List<Throwable> causes = KafkaFailures.causesOf(failure);
    Optional<Integer> status = causes.stream().flatMap(one -> statusOf(one).stream()).findFirst();
    boolean isRefused =
        status
            .map(code -> code < 500 && code != 408 && code != 429)
            .orElseGet(() -> causes.stream().anyMatch(SerdeFailures::isRefusal));
    String text = causes.get(causes.size() - 1).toString();
    if (isRefused && causes.stream().noneMatch(UnavailableException.class::isInstance)) {
      throw new ApusException(
          ("%s cannot work with another system, such as its registry of schemas: %s."
                  + " Check that system's address, credentials, rights and certificates, and start the job again.")
              .formatted(who, text),
          failure);
    }
    if (status.isPresent() || causes.stream().anyMatch(SerdeFailures::isOutage)) {
      throw new UnavailableException(
          who + " is waiting for another system: " + text + ".", failure);
    }
    UserFailures.throwUnlessBadRecord(who, failure);
  }

  /** Other exceptions are not asked, since their messages may quote the record. */
  private static Optional<Integer> statusOf(Throwable cause) {
    if (cause.getClass().getSimpleName().equals("RestClientException")) {
      return declaredStatusOf(cause).or(() -> quotedStatusOf(cause));
    }
    return isMisconfiguration(cause) || isFromHttpClient(cause)
        ? quotedStatusOf(cause)
        : Optional.empty();
  }

  /** Its message has the code 50005 for any answer that is not JSON, such as a proxy's 401. */
  private static Optional<Integer> declaredStatusOf(Throwable cause) {
    try {
      return cause.getClass().getMethod("getStatus").invoke(cause) instanceof Integer status
          ? Optional.of(status)
          : Optional.empty();
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  private static Optional<Integer> quotedStatusOf(Throwable cause) {
    Matcher status = STATUS.matcher(KafkaFailures.textOf(cause));
    return status.find() ? Optional.of(Integer.valueOf(status.group(1))) : Optional.empty();
  }

  private static boolean isRefusal(Throwable cause) {
    return cause instanceof AuthenticationException
        || cause instanceof AuthorizationException
        || cause instanceof ConfigException
        || cause instanceof CertificateException
        || isMisconfiguration(cause)
        || (cause instanceof FileNotFoundException && isFromHttpClient(cause))
        || (cause instanceof SSLException && !isBrokenOff(cause));
  }

  private static boolean isOutage(Throwable cause) {
    return (cause instanceof RetriableException && !(cause instanceof CorruptRecordException))
        || cause instanceof UnavailableException
        || cause instanceof InterruptException
        || cause instanceof InterruptedException
        || cause instanceof SSLException
        || isOfNetwork(cause)
        || isFromHttpClient(cause);
  }

  /** Newer clients have put a record's flaws under this class, so its subclasses do not count. */
  private static boolean isMisconfiguration(Throwable cause) {
    return cause.getClass() == InvalidConfigurationException.class;
  }

  /** Whether TLS failed because the connection ended, and not because a side said no. */
  private static boolean isBrokenOff(Throwable tls) {
    return KafkaFailures.textOf(tls).startsWith("Remote host terminated the handshake")
        || KafkaFailures.causesOf(tls).stream()
            .anyMatch(cause -> cause instanceof EOFException || isOfNetwork(cause));
  }

  private static boolean isOfNetwork(Throwable cause) {
    return cause instanceof SocketException
        || cause instanceof InterruptedIOException
        || cause.getClass().getPackageName().equals("java.net.http")
        || cause instanceof ClosedChannelException
        || cause instanceof UnknownHostException;
  }

  /** An answer that breaks off is a plain IOException, as a record that breaks off is. */
  private static boolean isFromHttpClient(Throwable cause) {
    return cause instanceof IOException
        && Stream.of(cause.getStackTrace())
            .anyMatch(frame -> HTTP_CLIENT.matcher(frame.getClassName()).matches());
  }
}
