package dev.apus.internal.contracts.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.execution.failure.Exceptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;

class FailureKindTest {
  @Test
  void aSystemThatCannotBeReachedIsAnOutage() {
    assertAll(
        FailureKind.OUTAGE,
        new UnavailableException("down", new SQLException("no", "28P01")),
        new UncheckedIOException(new ConnectException("Connection refused")),
        new SocketException("Connection reset"),
        new IOException("Connection reset by peer"),
        new IOException("recvAddress(..) failed: Connection reset by peer"),
        new SocketTimeoutException("Connect timed out"),
        new HttpConnectTimeoutException("HTTP connect timed out"),
        new SQLTransientConnectionException("Connection is not available"),
        new SQLRecoverableException(),
        new SQLException("I/O error", "08006"),
        new SQLException("shutting down", "57P01"),
        new SQLException("no", new NoSuchElementException("Timeout waiting for idle object")));
  }

  @Test
  void aClientThatIsTurnedAwayIsNotWaitedFor() {
    assertAll(
        FailureKind.REFUSAL,
        new SQLException("permission denied", "42501"),
        new SQLTransientConnectionException("pool", new SQLException("password", "28P01")),
        new SQLException("SSL error", "08006", new SSLException(new CertificateException())),
        catchThrowable(() -> DriverManager.getConnection("jdbc:none:")));
  }

  @Test
  void aTimeOutCouldBeEither() {
    assertAll(
        FailureKind.SILENCE,
        new TimeoutException(),
        new SQLTimeoutException(),
        new SocketTimeoutException("Read timed out"));
  }

  @Test
  void anythingElseIsDueToTheRecord() {
    assertAll(
        FailureKind.RECORD,
        new IOException("malformed"),
        new IllegalArgumentException("Connection reset, says this line of a log"),
        new SQLException("duplicate key", "23505"),
        new SQLException("malformed message", "08P01"),
        new ApusException("Given up.", new ConnectException()));
  }

  @Test
  void theJdksHttpClientIsUnderstood() throws Exception {
    URI uri;
    try (ServerSocket server = new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"))) {
      uri = URI.create("http://127.0.0.1:" + server.getLocalPort());
      CompletableFuture<?> cutOff = post(uri);
      server.accept().close();
      assertAll(FailureKind.OUTAGE, catchThrowable(cutOff::join));
    }
    assertAll(FailureKind.OUTAGE, catchThrowable(post(uri)::join));
  }

  private static CompletableFuture<?> post(URI uri) {
    return HttpClient.newHttpClient()
        .sendAsync(
            HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.noBody()).build(),
            HttpResponse.BodyHandlers.discarding());
  }

  private static void assertAll(FailureKind blame, Throwable... failures) {
    assertThat(List.of(failures))
        .allSatisfy(
            failure -> {
              assertThat(Exceptions.kindOf(failure)).isEqualTo(blame);
              assertThat(Exceptions.kindOf(new CompletionException(failure))).isEqualTo(blame);
            });
  }
}
