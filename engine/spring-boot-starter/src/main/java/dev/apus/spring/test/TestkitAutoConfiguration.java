package dev.apus.spring.test;

import dev.apus.Engine;
import dev.apus.Pipeline;
import dev.apus.spring.ApusAutoConfiguration;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestSettings;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Puts the testkit in the engine's place. */
@AutoConfiguration(before = ApusAutoConfiguration.class)
final class TestkitAutoConfiguration {
  @Bean
  DriverLauncher apusLauncher(ObjectProvider<TestSettings> settings) {
    return new DriverLauncher(settings.getIfAvailable(TestSettings::defaults));
  }

  /** They are prototypes, so that each test is given the driver that runs then. */
  @Bean
  static BeanFactoryPostProcessor apusDrivers() {
    return beans -> {
      // The application's own would open its real journal.
      for (String engine : beans.getBeanNamesForType(Engine.class, true, false)) {
        ((BeanDefinitionRegistry) beans).removeBeanDefinition(engine);
      }
      for (String name : beans.getBeanNamesForType(Pipeline.class, true, false)) {
        RootBeanDefinition driver =
            new RootBeanDefinition(
                PipelineDriver.class,
                BeanDefinition.SCOPE_PROTOTYPE,
                () ->
                    beans
                        .getBean(DriverLauncher.class)
                        .driverOf(beans.getBean(name, Pipeline.class)));
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(name + "Driver", driver);
      }
    };
  }

  /** A pipeline needs one to declare its sinks, which the testkit never opens. */
  @Bean
  @ConditionalOnMissingBean
  DataSource apusUnconnectedDataSource() {
    return new UnconnectedDataSource();
  }
}
