package dev.apus.internal.model.graph;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.function.KeyFunction;
import dev.apus.internal.contracts.util.Unchecked;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the codec of what a {@link KeyFunction} returns. */
public final class KeyCodecs {
  private KeyCodecs() {}

  public static <K> Codec<K> of(KeyFunction<?, ? extends @Nullable K> function) {
    Class<?> type = resultOf(function);
    try {
      if (type.getTypeParameters().length == 0) {
        return Unchecked.cast(Codec.of(type));
      }
    } catch (CodecException e) {
      throw unknown(type, e);
    }
    throw unknown(type, null);
  }

  private static Class<?> resultOf(KeyFunction<?, ?> function) {
    Class<?> own = function.getClass();
    if (!own.isSynthetic()) {
      return Stream.of(own.getMethods())
          .filter(
              method ->
                  method.getName().equals("apply")
                      && method.getParameterCount() == 1
                      && !method.isBridge())
          .<Class<?>>map(Method::getReturnType)
          .findFirst()
          .orElse(Object.class);
    }
    try (LambdaTap tap = new LambdaTap()) {
      tap.writeObject(function);
      return MethodType.fromMethodDescriptorString(tap.signature, own.getClassLoader())
          .returnType();
    } catch (IOException e) {
      throw unknown(Object.class, e);
    }
  }

  private static ApusException unknown(Class<?> type, @Nullable Exception cause) {
    String problem =
        "A function gives %s, from which no codec follows. Have it give text, a number or a record, or pass a Codec after it."
            .formatted(type.getSimpleName());
    return cause == null ? new ApusException(problem) : new ApusException(problem, cause);
  }

  /**
   * Sees a lambda's description without reflection, and drops it before its captures are written.
   */
  private static final class LambdaTap extends ObjectOutputStream {
    private String signature = "()Ljava/lang/Object;";

    LambdaTap() throws IOException {
      super(OutputStream.nullOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object written) {
      if (written instanceof SerializedLambda lambda) {
        signature = lambda.getInstantiatedMethodType();
      }
      return null;
    }
  }
}
