package dev.apus.internal.contracts.util;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;

/**
 * Makes calls that the JIT compiler does not inline, as it cannot see through a method handle that
 * is no constant. Otherwise it compiles what they call again into each method above them, and all
 * of that once more after each branch that is first taken. On two cores that goes on for tens of
 * seconds, in which the job runs on slow code.
 *
 * <p>Whatever is thrown is passed on as it is.
 */
public final class NoInline {
  /** The elements of an array are never constants. */
  private static final MethodHandle[] HANDLES = {
    find(Body.class, "run", void.class), find(Callable.class, "call", Object.class)
  };

  /** Code that may throw anything. */
  public interface Body {
    void run() throws Exception;
  }

  private NoInline() {}

  public static void run(Body body) {
    try {
      HANDLES[0].invokeExact(body);
    } catch (Throwable e) {
      throw Unchecked.unchecked(e);
    }
  }

  public static <T> T call(Callable<T> callable) {
    try {
      return Unchecked.cast((Object) HANDLES[1].invokeExact(callable));
    } catch (Throwable e) {
      throw Unchecked.unchecked(e);
    }
  }

  private static MethodHandle find(Class<?> owner, String name, Class<?> result) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, MethodType.methodType(result));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
  }
}
