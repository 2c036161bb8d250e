package dev.apus.files;

import dev.apus.ApusException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reflection on record classes. */
final class RecordClasses {
  private RecordClasses() {}

  static List<RecordComponent> components(Class<? extends Record> type) {
    if (!type.isRecord() || type.getRecordComponents().length == 0) {
      throw new ApusException(type.getName() + " has no components. A row needs at least one.");
    }
    return List.of(type.getRecordComponents());
  }

  /** A component's type, boxed, or for an {@code Optional} that of what it holds. */
  static Type valueTypeOf(RecordComponent component) {
    Type type = component.getGenericType();
    if (type instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
      return generic.getActualTypeArguments()[0];
    }
    return type instanceof Class<?> plain ? MethodType.methodType(plain).wrap().returnType() : type;
  }

  static <R extends Record> Constructor<R> constructor(Class<R> type) {
    Stream<Class<?>> parameters = components(type).stream().map(RecordComponent::getType);
    try {
      return opened(type.getDeclaredConstructor(parameters.toArray(Class<?>[]::new)));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  static <E extends Executable> E opened(E member) {
    if (!member.trySetAccessible()) {
      throw new ApusException(
          member.getDeclaringClass().getName()
              + " is not accessible. Open its package in module-info.java.");
    }
    return member;
  }

  /** What a constructor or an accessor threw. Java lets neither declare an exception. */
  static RuntimeException thrownIn(ReflectiveOperationException call) {
    if (call.getCause() instanceof Error error) {
      throw error;
    }
    return call.getCause() instanceof RuntimeException e ? e : new IllegalStateException(call);
  }
}
