package dev.apus.spring;

import static dev.apus.spring.Shop.reportOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import dev.apus.Backups;
import dev.apus.Engine;
import dev.apus.Pipeline;
import dev.apus.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class PropertiesTest {
  private final ApplicationContextRunner shop =
      Shop.RUNNER.withBean(Pipeline.class, Shop::pipeline);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state-dir=a journal.use-data-source=true        | there is only one journal
          journal.use-data-source=true                    | has no DataSource
          journal.schema=apus                             | needs a journal in PostgreSQL
          cluster.address=127.0.0.1:7355                  | needs a journal in PostgreSQL
          cluster.seeds=127.0.0.1:7355                    | apus.cluster.address is missing
          cluster.address=nowhere                         | apus.cluster.address is refused
          cluster.address=127.0.0.1:1 cluster.tls.password=x | apus.cluster.tls.key-store is missing
          backups.every=1m                                | apus.backups.dir is missing
          backups.dir=b backups.keep=0                    | apus.backups.keep is refused
          dashboard.port=0 dashboard.job=other            | the application has [shop]
          dashboard.port=0 dashboard.token=short          | token must be 16
          """)
  void aMistakeIsNamed(String properties, String report) {
    String[] all = Stream.of(properties.split(" ")).map("apus."::concat).toArray(String[]::new);

    assertThat(reportOf(shop.withPropertyValues(all))).contains(report);
  }

  @Test
  void aMistypedPropertyIsRefused() {
    shop.withPropertyValues("apus.state-folder=a")
        .run(
            context ->
                assertThat(context).getFailure().hasStackTraceContaining("apus.state-folder"));
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aMistypedPasswordIsNotPrinted(CapturedOutput output) {
    SpringApplication application = new SpringApplication(EngineConfiguration.class);
    application.setWebApplicationType(WebApplicationType.NONE);

    assertThatThrownBy(() -> application.run("--apus.journal.pasword=s3cret"))
        .hasStackTraceContaining("pasword");

    assertThat(output)
        .contains("does not know the properties [apus.journal.pasword]")
        .doesNotContain("s3cret");
  }

  @Test
  void propertiesThatAnEngineOfOnesOwnWouldIgnoreAreRefused(@TempDir Path folder) {
    assertThat(
            reportOf(
                shop.withBean(Engine.class, () -> Engine.embedded(folder))
                    .withPropertyValues("apus.backups.dir=b")))
        .contains("an Engine bean of its own");
  }

  @Test
  void withoutAPipelineNoJournalIsOpened() {
    Shop.RUNNER.run(
        context -> assertThat(context.getBeanFactory().containsSingleton("apusEngine")).isFalse());
  }

  @Test
  void settingsReachTheEngine() {
    Shop.RUNNER
        .withPropertyValues(
            "apus.state-memory=64MB",
            "apus.build=2.4.0",
            "apus.live-keys=7",
            "apus.commit-interval=5ms",
            "apus.stall-timeout=1m",
            "apus.determinism-check=0.5",
            "apus.backups.dir=b",
            "apus.backups.every=1h",
            "apus.backups.keep=9")
        .run(
            context -> {
              Settings settings =
                  new EngineOpener(
                          context.getBean(ApusProperties.class),
                          context.getBeanProvider(DataSource.class))
                      .settings();

              assertThat(settings)
                  .usingRecursiveComparison()
                  .isEqualTo(
                      Settings.defaults()
                          .withStateMemory(64 << 20)
                          .withBuild("2.4.0")
                          .withLiveKeys(7)
                          .withCommitInterval(Duration.ofMillis(5))
                          .withStallTimeout(Duration.ofMinutes(1))
                          .withDeterminismCheck(0.5)
                          .withBackups(
                              Backups.in(Path.of("b")).every(Duration.ofHours(1)).keeping(9)));
            });
  }

  @Test
  void everyPropertyHasADescriptionForTheIde() throws IOException {
    List<Map<String, Object>> properties = new ArrayList<>();
    for (Resource file :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
      properties.addAll(
          JsonPath.read(file.getContentAsString(UTF_8), "$.properties[?(@.name =~ /apus.*/)]"));
    }

    assertThat(properties)
        .allSatisfy(property -> assertThat(property).containsKeys("type", "description"))
        .extracting(property -> property.get("name"))
        .contains("apus.state-dir", "apus.journal.use-data-source", "apus.cluster.tls.key-store");
  }
}
