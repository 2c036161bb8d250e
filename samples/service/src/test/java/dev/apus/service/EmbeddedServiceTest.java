package dev.apus.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service as a real process, over real HTTP. */
class EmbeddedServiceTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final int SENDERS = 8;

  @TempDir Path folder;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private Process process;
  private String address;

  @AfterEach
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Test
  @Tag("long-4")
  void everyAcknowledgedReadingCountsOnceThroughKillsUnderLoad() throws Exception {
    AtomicLongArray acknowledged = new AtomicLongArray(SENDERS);
    for (int round = 1; round <= 3; round++) {
      start();
      List<Thread> senders =
          IntStream.range(0, SENDERS)
              .mapToObj(sender -> new Thread(() -> sendUntilRefused(sender, acknowledged)))
              .toList();
      senders.forEach(Thread::start);
      long goal = acknowledged.get(0) + 150;
      await().atMost(PATIENCE).until(() -> acknowledged.get(0) >= goal);
      kill();
      for (Thread sender : senders) {
        sender.join();
      }
    }

    start();
    for (int sender = 0; sender < SENDERS; sender++) {
      // The last may have been journaled without an answer, so it is sent again. The next shows
      // when the job has read them all: if any were lost or repeated, the mean would not be 0.
      long count = acknowledged.get(sender) + 1;
      assertThat(send(sender, count, "1").statusCode()).isEqualTo(204);
      assertThat(send(sender, count + 1, String.valueOf(-count)).statusCode()).isEqualTo(204);
      awaitBody("/sensors/s" + sender, "{\"count\":" + (count + 1) + ",\"mean\":0.0}");
    }
  }

  @Test
  void itsHistoryIsReplayedIntoTheCorrectedPipeline() throws Exception {
    start();
    for (String temperature : List.of("10", "-999", "20")) {
      assertThat(post("/sensors/attic", temperature).statusCode()).isEqualTo(204);
    }
    assertThat(post("/sensors/attic", "warm").statusCode()).isEqualTo(400);
    awaitBody("/sensors/attic", "{\"count\":3,\"mean\":-323.0}");
    awaitBody("/sensors/cellar", "That sensor has no readings.");
    process.destroy();
    process.waitFor();

    start("--corrected");
    awaitBody("/corrected/sensors/attic", "{\"count\":2,\"mean\":15.0}");
    post("/sensors/attic", "30");
    awaitBody("/corrected/sensors/attic", "{\"count\":3,\"mean\":20.0}");
  }

  private void sendUntilRefused(int sender, AtomicLongArray acknowledged) {
    try {
      while (send(sender, acknowledged.get(sender) + 1, "1").statusCode() == 204) {
        acknowledged.incrementAndGet(sender);
      }
    } catch (IOException | InterruptedException killed) {
      // The record in flight is sent again in the next round.
    }
  }

  private HttpResponse<String> send(int sender, long number, String temperature)
      throws IOException, InterruptedException {
    return post("/sensors/s" + sender + "?producer=p" + sender + "&number=" + number, temperature);
  }

  private HttpResponse<String> post(String path, String body)
      throws IOException, InterruptedException {
    return client.send(
        HttpRequest.newBuilder(URI.create(address + path))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private void awaitBody(String path, String expected) {
    HttpRequest request = HttpRequest.newBuilder(URI.create(address + path)).build();
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(
                        client.send(request, HttpResponse.BodyHandlers.ofString()).body().strip())
                    .isEqualTo(expected));
  }

  private void start(String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-Djava.io.tmpdir=" + folder,
                "--enable-native-access=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                EmbeddedService.class.getName(),
                "--port=0",
                "--state=" + folder.resolve("state")));
    command.addAll(List.of(options));
    Path errors = folder.resolve("errors");
    process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    address = process.inputReader().readLine();
    assertThat(address).as(Files.readString(errors)).startsWith("http://127.0.0.1:");
  }
}
