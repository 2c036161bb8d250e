package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.connector.UnavailableException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only a record's own flaw rejects it. */
class SerdeFailuresTest extends Rig {
  /** Stands for the exception of that name in Confluent's client. */
  public static final class RestClientException extends Exception {
    private static final long serialVersionUID = 1L;
    private final int status;

    RestClientException(int status, int code) {
      super("The registry's text; error code: " + code);
      this.status = status;
    }

    public int getStatus() {
      return status;
    }
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void eachFailureStopsWaitsOrRejects() {
    assertThat(
            Stream.of(
                new AuthenticationException("Unauthorized"),
                new AuthorizationException("Forbidden"),
                new SQLException("password authentication failed", "28P01"),
                new InvalidConfigurationException("Schema not found; error code: 40403"),
                new RestClientException(401, 50005),
                new TimeoutException(new SSLHandshakeException("PKIX path building failed"))))
        .allSatisfy(cause -> assertThat(verdictOn(cause)).isInstanceOf(ApusException.class));
    assertThat(
            Stream.of(
                new RestClientException(500, 50001),
                new SQLTransientConnectionException("request timed out", "08001"),
                new RestClientException(429, 42901),
                new InvalidConfigurationException("Slow down; error code: 429"),
                new ConnectException(),
                new TimeoutException(),
                new SSLHandshakeException("Cut off").initCause(new EOFException())))
        .allSatisfy(cause -> assertThat(verdictOn(cause)).isInstanceOf(UnavailableException.class));
    assertThat(
            Stream.of(
                new SerializationException("Unknown magic byte!"),
                new InvalidRecordException("Not valid"),
                new EOFException(),
                new IOException("Unexpected token in 'failed; error code: 500'")))
        .allSatisfy(cause -> assertThat(verdictOn(cause)).isNull());
  }

  @Test
  void aRegistryIsWaitedForWhileItIsDownAndStopsTheJobWhenItRefuses() throws Exception {
    AtomicInteger status = new AtomicInteger(503);
    HttpServer registry =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status.get(), -1);
          exchange.close();
        });
    registry.start();
    try {
      String topic = broker.newTopic(1);
      send(topic, 0, "a");
      InetSocketAddress address = registry.getAddress();
      URL url = new URL("http", address.getHostString(), address.getPort(), "/");
      Pipeline pipeline = Pipeline.named(name).parallelism(1);
      SourceStream<String> in =
          pipeline.source("in", kafka.readValues(topic, () -> asking(url), Codec.STRING));
      in.sink("out", intoResults());
      in.rejected().sink("rejected", Sinks.discarding());
      try (Job job = engine.start(pipeline)) {
        soon().until(() -> job.status().outages().toString().contains("503"));
        status.set(403);
        assertThatThrownBy(job::await).hasMessageContainingAll(topic + "-0:0", "403", "rights");
      }
      status.set(200);
      catchUp(pipeline);
      assertThat(results).containsExactly("a");
    } finally {
      registry.stop(0);
    }
  }

  private static Deserializer<String> asking(URL registry) {
    return (topic, bytes) -> {
      try (InputStream schema = registry.openConnection(Proxy.NO_PROXY).getInputStream()) {
        schema.readAllBytes();
        return new String(bytes, StandardCharsets.UTF_8);
      } catch (IOException e) {
        throw new SerializationException("No schema", e);
      }
    };
  }

  private static Throwable verdictOn(Throwable cause) {
    return catchThrowable(
        () -> SerdeFailures.throwUnlessFlaw("It", new SerializationException("Wrapped", cause)));
  }
}
