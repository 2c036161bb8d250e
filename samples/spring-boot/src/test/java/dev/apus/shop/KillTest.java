package dev.apus.shop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class KillTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int CUSTOMERS = 13;

  private final HttpClient http = HttpClient.newHttpClient();
  private final String database = LocalPostgres.shared().newDatabase();
  private final int port = FreePorts.next();
  private final AtomicInteger accepted = new AtomicInteger();

  @TempDir Path folder;
  private Process service;

  @AfterEach
  void kill() {
    service.destroyForcibly().onExit().join();
  }

  @Test
  void everyAcceptedOrderCountsOnceInTheStateAndInTheMirror() throws Exception {
    start();
    Thread sender = new Thread(this::orderUntilRefused);
    sender.start();
    await().atMost(PATIENCE).until(() -> accepted.get() >= 50 && !mirror().isEmpty());
    kill();
    sender.join();

    start();
    // Only the order that got no answer is sent again.
    int orders = accepted.get() + 1;
    assertThat(order(orders)).isEqualTo(202);

    List<Customer> best = bestOf(orders);
    String json =
        best.stream()
            .map(each -> "{\"name\":\"%s\",\"cents\":%d}".formatted(each.name(), each.cents()))
            .collect(joining(",", "[", "]"));
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              assertThat(send(request("/customers/best")).body()).isEqualTo(json);
              assertThat(mirror()).isEqualTo(best);
            });
  }

  private void start() throws IOException {
    Path log = folder.resolve("log");
    service =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                ShopApplication.class.getName(),
                "--server.port=" + port,
                "--spring.datasource.url=" + database)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await()
        .atMost(PATIENCE)
        .failFast(() -> assertThat(service.isAlive()).as(Files.readString(log)).isTrue())
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> send(request("/actuator/health/readiness")).statusCode() == 200);
  }

  private void orderUntilRefused() {
    try {
      while (order(accepted.get() + 1) == 202) {
        accepted.incrementAndGet();
      }
    } catch (IOException | InterruptedException killed) {
      // The test goes on from what was accepted.
    }
  }

  /** Order n is for n cents. */
  private int order(int n) throws IOException, InterruptedException {
    String json =
        "{\"id\":\"%d\",\"customer\":\"c%d\",\"cents\":%d}".formatted(n, n % CUSTOMERS, n);
    return send(request("/orders")
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)))
        .statusCode();
  }

  private static List<Customer> bestOf(int orders) {
    Map<String, Long> spent = new HashMap<>();
    for (long n = 1; n <= orders; n++) {
      spent.merge("c" + n % CUSTOMERS, n, Long::sum);
    }
    return spent.entrySet().stream()
        .map(entry -> new Customer(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(Customer::cents).reversed())
        .limit(10)
        .toList();
  }

  private List<Customer> mirror() {
    return new JdbcTemplate(new DriverManagerDataSource(database))
        .query(
            "SELECT name, cents FROM best_customers ORDER BY cents DESC",
            (row, number) -> new Customer(row.getString(1), row.getLong(2)));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
