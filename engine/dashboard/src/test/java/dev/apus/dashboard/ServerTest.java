package dev.apus.dashboard;

import static dev.apus.dashboard.Answer.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who is answered, and what a client can make the server do. None of it needs a job. */
class ServerTest {
  private static final DashboardOptions LOCAL = DashboardOptions.onPort(0);
  private static final String TOKEN = WithEngine.TOKEN;

  @Test
  void withATokenEveryRouteButHealthNeedsIt() {
    try (Dashboard dashboard = Dashboard.start(LOCAL.withToken(TOKEN))) {
      for (String path :
          List.of(
              "/",
              "/metrics",
              "/internal/status",
              "/internal/look-up?key=a",
              "/internal/main.js",
              "/health/../metrics",
              "/nothing")) {
        assertThat(get(dashboard, path).status()).as(path).isEqualTo(401);
      }
      for (String wrong :
          List.of(
              "",
              TOKEN,
              "Bearer",
              "Bearer " + TOKEN + "0",
              "Bearer " + TOKEN.substring(0, TOKEN.length() - 1),
              "Basic !",
              basic("ada:"))) {
        assertThat(get(dashboard, "/", "Authorization: " + wrong).status())
            .as(wrong)
            .isEqualTo(401);
      }
      for (String right : List.of("Bearer " + TOKEN, "bearer " + TOKEN, basic("ada:" + TOKEN))) {
        assertThat(get(dashboard, "/", "Authorization: " + right, "Host: proxy.test").status())
            .as(right)
            .isEqualTo(200);
      }
      assertThat(get(dashboard, "/health")).hasToString("503 {\"status\":\"starting\"}");
    }
  }

  @Test
  void withoutATokenOnlyThisMachinesNamesAreAnswered() {
    try (Dashboard dashboard = Dashboard.start(LOCAL)) {
      for (String host : List.of("localhost", "LOCALHOST:9", "127.0.0.1:80", "[::1]:80")) {
        assertThat(get(dashboard, "/", "Host: " + host).status()).as(host).isEqualTo(200);
      }
      for (String host : List.of("", "site.test", "localhost.site.test", "127.0.0.1.site.test")) {
        assertThat(get(dashboard, "/health", "Host: " + host).status()).as(host).isEqualTo(403);
      }
      assertThat(get(dashboard, "/internal/look-up?key=a", "Sec-Fetch-Site: cross-site").status())
          .isEqualTo(403);
    }
  }

  @Test
  void unsafeOptionsAreRefused() {
    assertThatThrownBy(() -> Dashboard.start(LOCAL.withHost("0.0.0.0")))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("Give it a token");
    assertThatThrownBy(() -> LOCAL.withToken("hunter2"))
        .hasMessageContaining("16 to 1,024")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> DashboardOptions.onPort(65_536)).hasMessageContaining("not a port");
  }

  @Test
  void itIsReadOnlyAndServesOnlyItsOwnFiles() {
    try (Dashboard dashboard = Dashboard.start(LOCAL)) {
      assertThat(Answer.to(dashboard, "POST /metrics").status()).isEqualTo(405);
      assertThat(Answer.to(dashboard, "HEAD /")).hasToString("200 ");
      assertThat(get(dashboard, "/").head()).contains("default-src 'none'", "nosniff");
      assertThat(get(dashboard, "/internal/look-up?key=%zz").status()).isEqualTo(400);
      for (String path :
          List.of("/internal/../Gate.class", "/internal/%2e%2e/x.js", "/internal/absent.js")) {
        assertThat(get(dashboard, path).status()).as(path).isEqualTo(404);
      }
    }
  }

  @Test
  void clientsThatNeverFinishAreCutOffAndOthersThenAnswered() throws IOException {
    List<Socket> slow = new ArrayList<>();
    try (Dashboard dashboard = new Dashboard(LOCAL, Duration.ofSeconds(1))) {
      for (int i = 0; i < RequestThreads.THREADS; i++) {
        slow.add(Answer.connect(dashboard));
        slow.get(i).getOutputStream().write("GET / HT".getBytes(UTF_8));
      }
      assertThat(get(dashboard, "/").status()).isEqualTo(200);
      for (Socket socket : slow) {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
        socket.close();
      }
    }
  }

  private static String basic(String pair) {
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }
}
