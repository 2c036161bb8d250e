package dev.apus.spring.test;

import dev.apus.Pipeline;
import dev.apus.spring.ApusAutoConfiguration;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestSettings;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.ConfigurationPropertiesAutoConfiguration;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTestContextBootstrapper;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.BootstrapWith;
import org.springframework.test.context.ContextCustomizerFactories;
import org.springframework.test.context.TestExecutionListeners;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/**
 * Runs the application's pipelines on the testkit, with no disk and no port. It needs {@code
 * dev.apus:apus-testkit} and {@code spring-boot-starter-test}.
 *
 * <p>Of the application's components, only those that declare a {@link Pipeline} bean are loaded.
 * Add others with {@link Import}. Handles are injected as in the application, and each test gets
 * new jobs. A send returns when the job has done all that it can.
 *
 * <p>Each pipeline also has a {@link PipelineDriver} bean, named after its own bean with "Driver"
 * at the end. A {@link TestSettings} bean applies to them all. Sources and sinks are replaced, so a
 * pipeline that asks for a {@link DataSource} gets one that never connects.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@BootstrapWith(SpringBootTestContextBootstrapper.class)
@ExtendWith(SpringExtension.class)
@OverrideAutoConfiguration(enabled = false)
@ContextCustomizerFactories(PipelinesOnly.Factory.class)
@TestExecutionListeners(
    listeners = FreshJobs.class,
    mergeMode = TestExecutionListeners.MergeMode.MERGE_WITH_DEFAULTS)
@ImportAutoConfiguration({
  ConfigurationPropertiesAutoConfiguration.class,
  PropertyPlaceholderAutoConfiguration.class,
  TestkitAutoConfiguration.class,
  ApusAutoConfiguration.class
})
public @interface ApusTest {}
