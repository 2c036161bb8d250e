package dev.apus.spring;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Actuator's component {@code apus}. Boot 4 has the same classes as Boot 3, in other packages. */
@Configuration(proxyBeanMethods = false)
final class HealthConfiguration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("apus")
  static final class OnBoot3 {
    @Bean
    @ConditionalOnMissingBean(name = "apusHealthIndicator")
    org.springframework.boot.actuate.health.HealthIndicator apusHealthIndicator(
        PipelineBeans pipelines) {
      return () -> {
        JobsHealth health = JobsHealth.of(pipelines.jobs());
        return org.springframework.boot.actuate.health.Health.status(health.status())
            .withDetails(health.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  @ConditionalOnEnabledHealthIndicator("apus")
  static final class OnBoot4 {
    @Bean
    @ConditionalOnMissingBean(name = "apusHealthIndicator")
    HealthIndicator apusHealthIndicator(PipelineBeans pipelines) {
      return () -> {
        JobsHealth health = JobsHealth.of(pipelines.jobs());
        return Health.status(health.status()).withDetails(health.details()).build();
      };
    }
  }
}
