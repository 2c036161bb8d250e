package dev.apus.spring;

import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyedStateView;
import dev.apus.Pipeline;
import dev.apus.TableView;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * Runs a job for each {@link Pipeline} bean, as the properties {@code apus.*} say. The jobs start
 * before the web server, and drain after it has stopped.
 *
 * <p>An {@link Inbox}, a {@link TableView}, a {@link KeyedStateView} or a {@link Job} can be
 * injected. It is chosen by its type arguments, and where several fit by its name or a {@code
 * Qualifier}. The {@link Engine} is a bean, which the application may also declare itself.
 */
@AutoConfiguration(after = ApplicationAvailabilityAutoConfiguration.class)
@Import({EngineConfiguration.class, HealthConfiguration.class})
public final class ApusAutoConfiguration {
  ApusAutoConfiguration() {}

  @Bean
  static BeanFactoryPostProcessor apusInjection() {
    return beans -> HandleResolver.installIn((DefaultListableBeanFactory) beans);
  }

  @Bean
  PipelineBeans apusPipelines(ListableBeanFactory beans) {
    // Not getBeansOfType, which passes over a pipeline that is part of a cycle, in silence.
    Map<String, Pipeline> pipelines = new LinkedHashMap<>();
    for (String name : beans.getBeanNamesForType(Pipeline.class)) {
      pipelines.put(name, beans.getBean(name, Pipeline.class));
    }
    return new PipelineBeans(pipelines);
  }

  @Bean
  JobLifecycle apusJobs(
      PipelineBeans pipelines,
      ObjectProvider<JobLauncher> launcher,
      ObjectProvider<JobObserver> observers) {
    return new JobLifecycle(pipelines.jobs(), launcher::getObject, observers);
  }
}
