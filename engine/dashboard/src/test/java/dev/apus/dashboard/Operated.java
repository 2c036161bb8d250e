package dev.apus.dashboard;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A real job, with the figures, the nodes, the notices and the backup that a test gives it. */
final class Operated {
  final Job job;
  volatile Job figuresOf;
  volatile List<JobStatus.Node> nodes = List.of();
  volatile List<String> notices = List.of();
  volatile Optional<Instant> lastBackup = Optional.empty();

  Operated(Job real) {
    figuresOf = real;
    Map<String, Supplier<?>> given =
        Map.of("nodes", () -> nodes, "notices", () -> notices, "lastBackup", () -> lastBackup);
    job =
        overriding(
            Job.class,
            real,
            Map.of("status", () -> overriding(JobStatus.class, figuresOf.status(), given)));
  }

  private static <T> T overriding(Class<T> type, T real, Map<String, Supplier<?>> methods) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                Supplier<?> own = methods.get(method.getName());
                return own != null ? own.get() : method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
