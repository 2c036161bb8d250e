package dev.apus.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.TableView;
import dev.apus.spring.Shop.Order;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A whole application, with a web server, Actuator and a state folder. */
@ExtendWith(OutputCaptureExtension.class)
class ApplicationTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final AtomicBoolean IS_BUYING = new AtomicBoolean();

  @TempDir Path folder;

  @BeforeAll
  static void bePatient() {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Till.class)
  static class Application {
    @Bean
    Pipeline shop() {
      return Shop.pipeline();
    }
  }

  @RestController
  record Till(Inbox<Order> orders, TableView<String, Long> totalSpent, Job job) {
    @GetMapping("/buy")
    String buy(@RequestParam long cents) {
      orders.sendAndWait(new Order("ann", cents));
      return "bought";
    }

    /** It is still under way when the server has stopped taking requests. */
    @GetMapping("/buy-slowly")
    String buySlowly(@RequestParam URI server) {
      IS_BUYING.set(true);
      await().until(() -> isRefused(server));
      return buy(2);
    }
  }

  @Test
  void jobsRunForAsLongAsTheServerTakesRequestsAndAreMonitored(CapturedOutput output)
      throws Exception {
    CompletableFuture<String> last;
    CompletableFuture<Job.Outcome> end;
    try (ConfigurableApplicationContext context = application().run("--apus.dashboard.port=0")) {
      assertThat(get(context, "/buy?cents=5")).isEqualTo("200 bought");
      assertThat(get(context, "/actuator/health/apus"))
          .contains("200", "\"UP\"", "\"shop\":{\"status\":\"running\"}");
      assertThat(get(context, "/actuator/health/readiness")).startsWith("200");
      await()
          .until(
              () -> get(context, "/actuator/metrics/apus.step.records.in?tag=step:orders"),
              body -> body.contains("\"value\":1.0"));
      URI dashboard = context.getBean(JobDashboard.class).dashboard.url();
      assertThat(dashboard).hasHost("127.0.0.1");
      assertThat(get(dashboard)).contains("<title>");
      assertThat(get(dashboard.resolve("/metrics"))).contains("apus_job_running");
      assertThat(get(dashboard.resolve("/internal/status"))).contains("200", "total-spent");

      assertThatThrownBy(() -> application().run()).hasStackTraceContaining("in use");
      assertThat(output).contains("APPLICATION FAILED TO START", folder.toString());

      end = context.getBean(Till.class).job.completion().toCompletableFuture();
      URI slow = uriOf(context, "/buy-slowly?server=" + uriOf(context, ""));
      last = CompletableFuture.supplyAsync(() -> get(slow), work -> new Thread(work).start());
      await().until(IS_BUYING::get);
    }
    assertThat(last.get()).isEqualTo("200 bought");
    assertThat(end.get()).isEqualTo(Job.Outcome.DRAINED);

    List<Optional<Long>> whenServerStarted = new ArrayList<>();
    try (ConfigurableApplicationContext context =
        application()
            .initializers(
                (ConfigurableApplicationContext starting) ->
                    starting.addApplicationListener(
                        event -> {
                          if (event.getClass().getName().endsWith("WebServerInitializedEvent")) {
                            whenServerStarted.add(spentIn(starting));
                          }
                        }))
            .run()) {
      assertThat(whenServerStarted).singleElement().matches(Optional::isPresent);
      await().until(() -> spentIn(context).equals(Optional.of(7L)));
    }
  }

  /** Runners come before Boot declares an application ready. */
  record Spoiler(Inbox<Order> orders, ApplicationAvailability state) implements ApplicationRunner {
    @Override
    public void run(ApplicationArguments arguments) {
      orders.send(new Order("ann", -1));
      await().until(() -> state.getLastChangeEvent(ReadinessState.class) != null);
    }
  }

  @Test
  void aJobThatFailsEvenBeforeTheApplicationIsReadyMakesItDownAndUnready() {
    try (ConfigurableApplicationContext context = application().sources(Spoiler.class).run()) {
      assertThat(get(context, "/actuator/health/apus"))
          .contains("503", "\"DOWN\"", "\"failed\"", "no refunds");
      assertThat(get(context, "/actuator/health/readiness")).startsWith("503");
      assertThat(get(context, "/actuator/health/liveness")).startsWith("503");
    }
  }

  private SpringApplicationBuilder application() {
    return new SpringApplicationBuilder(Application.class)
        .properties(
            "apus.state-dir=" + folder,
            "spring.autoconfigure.exclude="
                + "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration,"
                + "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
            "management.endpoints.web.exposure.include=health,metrics",
            "management.endpoint.health.show-details=always",
            "management.endpoint.health.probes.enabled=true");
  }

  private static boolean isRefused(URI server) {
    try (Socket unused = new Socket(server.getHost(), server.getPort())) {
      return false;
    } catch (IOException refused) {
      return true;
    }
  }

  private static Optional<Long> spentIn(ConfigurableApplicationContext context) {
    return context.getBean(Till.class).totalSpent.get("ann");
  }

  private static URI uriOf(ConfigurableApplicationContext context, String path) {
    return URI.create(
        "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
  }

  private static String get(ConfigurableApplicationContext context, String path) {
    return get(uriOf(context, path));
  }

  private static String get(URI uri) {
    HttpResponse<String> response =
        HTTP.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
            .join();
    return response.statusCode() + " " + response.body();
  }
}
