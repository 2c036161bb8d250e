package dev.apus.internal.step;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.function.Handler;
import dev.apus.internal.state.Erased;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls that the JIT compiler does not inline, as it cannot see through a method handle that
 * is no constant. Otherwise it compiles users' code again into each of the engine's methods above
 * it, which takes seconds, and reaches its limit of depth before it has done any good.
 *
 * <p>Whatever is thrown is passed on as it is.
 */
public final class Boundary {
  private static final MethodHandle LOOP =
      find(
          Loop.class,
          "run",
          methodType(void.class, Records.class, int[].class, int.class, int.class));
  private static final MethodHandle HANDLER =
      find(Handler.class, "handle", methodType(void.class, Object.class));
  private static final MethodHandle RUNNABLE = find(Runnable.class, "run", methodType(void.class));

  private final MethodHandle ofLoop = LOOP;
  private final MethodHandle ofHandler = HANDLER;
  private final MethodHandle ofRunnable = RUNNABLE;

  public void run(Runnable calls) {
    try {
      ofRunnable.invokeExact(calls);
    } catch (Throwable e) {
      throw Erased.unchecked(e);
    }
  }

  void run(Loop loop, Records records, int @Nullable [] order, int from, int to) {
    try {
      ofLoop.invokeExact(loop, records, order, from, to);
    } catch (Throwable e) {
      throw Erased.unchecked(e);
    }
  }

  public <T> void handle(Handler<T> handler, T subject) throws Exception {
    try {
      ofHandler.invokeExact(handler, subject);
    } catch (Throwable e) {
      throw Erased.unchecked(e);
    }
  }

  private static MethodHandle find(Class<?> owner, String name, MethodType type) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
  }
}
