package dev.apus.spring;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** The application's pipelines, and all that can be injected from them. */
final class PipelineBeans {
  private final List<ManagedJob> jobs;
  private final Supplier<List<Injectable>> injectables = SingletonSupplier.of(this::list);

  PipelineBeans(Map<String, Pipeline> byBeanName) {
    Map<String, String> beansByJob = new HashMap<>();
    byBeanName.forEach(
        (bean, pipeline) -> {
          String other = beansByJob.put(pipeline.name(), bean);
          if (other != null) {
            throw new SetupException(
                "The beans '%s' and '%s' are both pipelines named '%s'."
                    .formatted(other, bean, pipeline.name()),
                "Give each a name of its own, since the journal knows a job by it.");
          }
        });
    jobs = byBeanName.values().stream().map(ManagedJob::new).toList();
    if (!jobs.isEmpty()) {
      Engine.preload();
    }
  }

  List<ManagedJob> jobs() {
    return jobs;
  }

  List<String> names() {
    return jobs.stream().map(ManagedJob::name).toList();
  }

  List<Injectable> injectables() {
    return injectables.get();
  }

  private List<Injectable> list() {
    List<Injectable> all = new ArrayList<>();
    for (ManagedJob managed : jobs) {
      Job job = managed.deferred();
      Pipeline pipeline = managed.pipeline;
      all.add(new Injectable(Job.class, List.of(), job.name(), List.of(), job));
      pipeline.inboxes().forEach((name, inbox) -> all.add(Injectable.of(job, name, inbox)));
      pipeline.tables().values().forEach(table -> all.add(Injectable.of(job, table)));
      pipeline.states().forEach(state -> all.add(Injectable.of(job, state)));
    }
    return List.copyOf(all);
  }
}
