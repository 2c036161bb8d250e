package dev.apus.testkit;

import dev.apus.Pipeline;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each JUnit test a {@link PipelineDriver} of its own as a parameter, and closes it
 * afterwards. The test's {@code @BeforeEach} and {@code @AfterEach} methods get the same one.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final PipelineExtension APUS = PipelineExtension.of(Meters::pipeline);
 * }</pre>
 *
 * <p>In an instance field, it can run a pipeline whose handles are in other fields of the test.
 */
public final class PipelineExtension implements ParameterResolver, AfterEachCallback {
  private final Supplier<Pipeline> pipelines;
  private final TestSettings settings;

  private PipelineExtension(Supplier<Pipeline> pipelines, TestSettings settings) {
    this.pipelines = pipelines;
    this.settings = settings;
  }

  /** Each test takes a new pipeline, and runs it with the default settings. */
  public static PipelineExtension of(Supplier<Pipeline> pipelines) {
    return of(pipelines, TestSettings.defaults());
  }

  /** As {@link #of(Supplier)}, with other settings. */
  public static PipelineExtension of(Supplier<Pipeline> pipelines, TestSettings settings) {
    return new PipelineExtension(pipelines, settings);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == PipelineDriver.class;
  }

  @Override
  public PipelineDriver resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "A PipelineDriver lasts for one test. Take it in the test or in a @BeforeEach method.");
    }
    return store(context)
        .getOrComputeIfAbsent(
            this, unused -> PipelineDriver.start(pipelines.get(), settings), PipelineDriver.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    PipelineDriver driver = store(context).remove(this, PipelineDriver.class);
    if (driver != null) {
      driver.close();
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(PipelineExtension.class));
  }
}
