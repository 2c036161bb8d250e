package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.Pipeline;
import dev.apus.internal.model.graph.Graph;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Gets a pipeline's graph by reflection, so that the public API need not show it for tests. */
public final class PipelineGraphs {
  private PipelineGraphs() {}

  public static Graph of(Pipeline pipeline) {
    try {
      Method build = Pipeline.class.getDeclaredMethod("build");
      build.setAccessible(true);
      return (Graph) build.invoke(pipeline);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("apus-core and apus-simulator are of different versions", e);
    }
  }
}
