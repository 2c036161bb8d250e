package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.jdbc.TestDatabase.Stock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * PostgreSQL's driver gives one state for a certificate that is wrong and a server that is gone.
 */
class TlsTest {
  private static final String PASSWORD = "secret";
  private static final int SSL_REQUEST_BYTES = 8;

  private static Path folder;
  private static SSLContext tls;

  @RegisterExtension final Writers writers = new Writers();

  @BeforeAll
  static void makeCertificates(@TempDir Path temporary) throws Exception {
    folder = temporary;
    newCertificate("stranger");
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(newCertificate("elsewhere"), PASSWORD.toCharArray());
    tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
  }

  @ParameterizedTest
  @CsvSource({"stranger, SSL error", "elsewhere, could not be verified", "absent, Could not open"})
  void aCertificateThatDoesNotFitStopsTheJob(String trusted, String reason) {
    assertThatThrownBy(() -> connect(trusted, /* hangsUp= */ false))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aServerThatGoesAwayDuringTheHandshakeIsWaitedFor() {
    assertThatThrownBy(() -> connect("elsewhere", /* hangsUp= */ true))
        .isInstanceOf(UnavailableException.class);
  }

  private void connect(String trusted, boolean hangsUp) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      new Thread(() -> answer(server, hangsUp)).start();
      writers.open(
          Jdbc.at(
                  "jdbc:postgresql://127.0.0.1:" + server.getLocalPort() + "/db",
                  Map.of(
                      "sslmode", "verify-full", "sslrootcert", folder.resolve(trusted).toString()))
              .insert("stock", Stock.class));
    }
  }

  private static void answer(ServerSocket server, boolean hangsUp) {
    try (Socket client = server.accept()) {
      client.getInputStream().readNBytes(SSL_REQUEST_BYTES);
      client.getOutputStream().write('S');
      if (hangsUp) {
        client.shutdownOutput();
      } else {
        ((SSLSocket) tls.getSocketFactory().createSocket(client, null, false)).startHandshake();
      }
      client.getInputStream().readAllBytes();
    } catch (IOException refused) {
      // The test is of what the client makes of it.
    }
  }

  private static KeyStore newCertificate(String name) throws Exception {
    Path file = folder.resolve(name + ".p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", name, "-dname", "CN=" + name));
    command.addAll(List.of("-storepass", PASSWORD, "-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    Files.write(folder.resolve(name), store.getCertificate(name).getEncoded());
    return store;
  }
}
