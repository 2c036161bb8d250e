package dev.apus.spring.test;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.TypeExcludeFilter;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.util.ClassUtils;

/** Keeps the scan for components to those that declare a pipeline. */
final class PipelinesOnly extends TypeExcludeFilter {
  /** Adds the filter to a test's context, before that is scanned. */
  static final class Factory implements ContextCustomizerFactory {
    @Override
    public ContextCustomizer createContextCustomizer(
        Class<?> test, List<ContextConfigurationAttributes> attributes) {
      return new Customizer();
    }
  }

  /** All are equal, so that tests can share a context. */
  private record Customizer() implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      if (!ClassUtils.isPresent("dev.apus.testkit.PipelineDriver", context.getClassLoader())) {
        throw new ApusException(
            "@ApusTest needs dev.apus:apus-testkit. Add it to the tests' dependencies.");
      }
      context.getBeanFactory().registerSingleton("apusPipelinesOnly", new PipelinesOnly());
    }
  }

  @Override
  public boolean match(MetadataReader component, MetadataReaderFactory readers) {
    return component.getAnnotationMetadata().getAnnotatedMethods(Bean.class.getName()).stream()
        .noneMatch(method -> method.getReturnTypeName().equals(Pipeline.class.getName()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PipelinesOnly;
  }

  @Override
  public int hashCode() {
    return PipelinesOnly.class.hashCode();
  }
}
