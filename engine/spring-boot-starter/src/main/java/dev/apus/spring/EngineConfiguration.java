package dev.apus.spring;

import dev.apus.Engine;
import dev.apus.metrics.JobMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** All that goes with jobs that run on a real engine. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnMissingBean(JobLauncher.class)
@EnableConfigurationProperties(ApusProperties.class)
final class EngineConfiguration {
  /** It is lazy, so that an application without pipelines opens no journal. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  @DependsOnDatabaseInitialization
  Engine apusEngine(ApusProperties properties, ObjectProvider<DataSource> dataSource) {
    return new EngineOpener(properties, dataSource).open();
  }

  @Bean
  @Lazy
  JobLauncher apusLauncher(Engine engine, ApusProperties properties, ListableBeanFactory beans) {
    if (!beans.containsBeanDefinition("apusEngine") && properties.describesEngine()) {
      throw new SetupException(
          "The application has an Engine bean of its own, to which the apus.* properties for the journal, the cluster, backups and settings do not apply.",
          "Remove that bean, or those properties.");
    }
    return engine::start;
  }

  @Bean
  JobObserver apusMetrics(ObjectProvider<MeterRegistry> registries) {
    return job -> registries.ifUnique(registry -> JobMetrics.of(job).bindTo(registry));
  }

  @Bean
  JobAvailability apusAvailability(
      ApplicationEventPublisher events, ObjectProvider<ApplicationAvailability> boots) {
    // Boot's own listener must be made first, or it would hear of a refusal before what it answers.
    boots.getIfUnique();
    return new JobAvailability(events);
  }

  @Bean
  @ConditionalOnProperty("apus.dashboard.port")
  JobObserver apusDashboard(ApusProperties properties, PipelineBeans pipelines) {
    SetupException.requireLibrary(
        "apus.dashboard.port", "apus-dashboard", "dev.apus.dashboard.Dashboard");
    return JobDashboard.open(properties.dashboard(), pipelines.names());
  }
}
