package dev.apus.spring;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One pipeline's job, whose handles are injected before it starts. */
final class ManagedJob {
  /**
   * One start of the job.
   *
   * @param end asked for once, as a job completes each such stage on another thread
   */
  record Started(Job job, CompletableFuture<Job.Outcome> end) {}

  final Pipeline pipeline;
  private final Job deferred = proxy(Job.class, this::callJob);
  private volatile @Nullable Started latest;
  private volatile boolean isOpen;

  ManagedJob(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  String name() {
    return pipeline.name();
  }

  /** Stands for the job of the latest start, as do the inboxes and views that are made from it. */
  Job deferred() {
    return deferred;
  }

  /** Empty before the start, and after the stop. */
  Optional<Started> current() {
    return isOpen ? Optional.ofNullable(latest) : Optional.empty();
  }

  Job start(JobLauncher launcher) {
    Job job;
    try {
      job = launcher.start(pipeline);
    } catch (ApusException e) {
      throw new ApusException("Job '%s' cannot start. %s".formatted(name(), e.getMessage()), e);
    }
    latest = new Started(job, job.completion().toCompletableFuture());
    isOpen = true;
    return job;
  }

  /** Lets several jobs drain at once. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing waits for it.
  void beginToStop() {
    current().filter(started -> !started.end.isDone()).ifPresent(started -> started.job.leave());
  }

  void stop() {
    Optional<Started> open = current();
    isOpen = false;
    open.ifPresent(started -> started.job.close());
  }

  private Job job() {
    Started started = latest;
    if (started == null) {
      throw new SetupException(
          "Job '%s' is used before it has started, which is when all beans have been made."
              .formatted(name()),
          "Move the call out of the constructor or the @PostConstruct method, such as into an ApplicationRunner.");
    }
    return started.job;
  }

  private @Nullable Object callJob(Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("name")) {
      return name();
    } else if (method.getName().equals("inbox")) {
      return proxy(Inbox.class, new DeferredInbox((String) arguments[0], (Codec<?>) arguments[1]));
    } else if (method.getName().equals("close") && !isOpen) {
      // Spring closes a Job that the application has made a bean, even if it never started.
      return null;
    }
    return invoke(job(), method, arguments);
  }

  /** A proxy passes on any method that these interfaces gain, where a class would inherit it. */
  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  private <T> T proxy(Class<T> type, Forwarder forwarder) {
    InvocationHandler handler =
        (self, method, arguments) ->
            switch (method.getName()) {
              case "equals" -> self == arguments[0];
              case "hashCode" -> System.identityHashCode(self);
              case "toString" -> type.getSimpleName() + " of '" + name() + "'";
              default -> forwarder.call(method, arguments);
            };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static @Nullable Object invoke(Object target, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private interface Forwarder {
    @Nullable Object call(Method method, Object[] arguments) throws Throwable;
  }

  /** Finding an inbox compares schemas, so it is done once for each start. */
  private final class DeferredInbox implements Forwarder {
    private record Found(Job job, Inbox<?> inbox) {}

    private final String name;
    private final Codec<?> codec;
    private volatile @Nullable Found found;

    DeferredInbox(String name, Codec<?> codec) {
      this.name = name;
      this.codec = codec;
    }

    @Override
    public @Nullable Object call(Method method, Object[] arguments) throws Throwable {
      Job job = job();
      Found known = found;
      if (known == null || !known.job.equals(job)) {
        known = new Found(job, job.inbox(name, codec));
        found = known;
      }
      return invoke(known.inbox, method, arguments);
    }
  }
}
