package dev.apus.console;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.dashboard.Browser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Command;

/** What a browser still shows once the process of a run has gone. */
class DashboardMonitorTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String HEADER = "account,amount\n";

  private static Browser browser;

  @TempDir Path folder;
  private Process process;

  @BeforeAll
  static void startBrowser() {
    browser = Browser.start();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void endProcess() {
    if (process != null) {
      process.destroyForcibly();
    }
  }

  @Test
  void aRunThatFinishes() throws Exception {
    run(HEADER + "a,1\nb,many\nc,3\n");

    assertEnd(0, "Finished", "The job finished at");
    browser.awaitText("#totals", text -> text.contains("Read3Committed results2Rejected1", "100%"));
    assertThat(messages()).contains("3 read, 1 rejected, 0 late, 2 committed");
    browser.photograph("finished");
  }

  @Test
  void aRunThatFails() throws Exception {
    run(HEADER + "a,1\nb,-1\n");

    assertEnd(1, "Failed", "The job failed at", "Account b is overdrawn");
    browser.photograph("failed");
  }

  @Test
  void aRunThatIsRefused() throws Exception {
    run("account,sum\na,1\n");

    assertEnd(1, "Failed", "The job could not start", "has no column 'amount'");
    browser.photograph("refused");
  }

  @Test
  void aRunThatIsStoppedAtAnUnclosedQuote() throws Exception {
    Path file = run(HEADER + "a,1\n", "--follow");
    browser.awaitText("#totals", text -> text.contains("Committed results1"));
    Files.writeString(file, "\"b,2\nc,3\n", APPEND);
    browser.awaitText("#verdict", text -> text.contains("line 3 opens a quote"));
    process.destroy();

    assertEnd(0, "Stopped", "The job was stopped at");
    browser.awaitText("#notices", text -> text.contains("line 3 opens a quote"));
    assertThat(messages().lines().dropWhile(line -> !line.startsWith("Stopped: 1 read")))
        .anyMatch(
            line ->
                line.startsWith(
                    "in.csv of source 'input' cannot be read further. The row at line 3"));
  }

  /** Lets the job be defined only once the page is open. */
  private Path run(String csv, String... options) throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), csv);
    List<String> command = new ArrayList<>();
    Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            Audit.class.getName(),
            "run",
            "audit",
            "--dashboard",
            0,
            "--input",
            input)
        .forEach(word -> command.add(word.toString()));
    command.addAll(List.of(options));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("messages").toFile())
            .start();
    await().atMost(PATIENCE).until(() -> messages().matches("(?s).*Dashboard: \\S+\n.*"));
    browser.open(messages().replaceAll("(?s).*Dashboard: (\\S+).*", "$1"));
    browser.awaitText("#health", text -> text.isEqualTo("Starting"));
    process.getOutputStream().close();
    return input;
  }

  private void assertEnd(int status, String health, String... verdict) throws InterruptedException {
    assertThat(process.waitFor()).isEqualTo(status);
    browser.awaitText("#notices", text -> text.contains("The dashboard has closed."));
    assertThat(browser.each("#health", "e.textContent")).containsExactly(health);
    assertThat(browser.each("#verdict", "e.innerText"))
        .singleElement()
        .asString()
        .contains(verdict);
  }

  private String messages() throws IOException {
    return Files.readString(folder.resolve("messages"));
  }

  /** A job that waits for the end of standard input, and fails at a negative amount. */
  @Command(name = "audit")
  static final class Audit implements ConsoleJob {
    public static void main(String[] arguments) {
      JobConsole.named("bank").with(Audit::new).runAndExit(arguments);
    }

    @Override
    public void define(JobSetup setup) {
      try {
        System.in.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      setup.write(
          setup
              .readCsv(Totals.Entry.class, csv -> csv)
              .map("check", Codec.ofRecord(Totals.Entry.class), Audit::check),
          Totals.Entry.class);
    }

    private static Totals.Entry check(Totals.Entry entry) {
      if (entry.amount() < 0) {
        throw new ApusException("Account " + entry.account() + " is overdrawn.");
      }
      return entry;
    }
  }
}
