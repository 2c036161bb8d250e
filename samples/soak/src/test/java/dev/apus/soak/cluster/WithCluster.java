package dev.apus.soak.cluster;

import dev.apus.soak.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;

/** A test of real processes. Their logs stay in target/cluster-logs. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
abstract class WithCluster {
  Report report;

  @BeforeEach
  void openReport(TestInfo test) throws IOException {
    String name = test.getTestMethod().orElseThrow().getName();
    report = new Report(Files.createDirectories(Path.of("target", "cluster-logs", name)));
  }

  @AfterEach
  void closeReport() throws IOException {
    report.close();
  }
}
