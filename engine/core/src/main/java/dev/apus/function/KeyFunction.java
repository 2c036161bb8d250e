package dev.apus.function;

import java.io.Serializable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function whose result needs no codec: Apus finds that from the result's class. So the result
 * must have a type that {@link dev.apus.codec.Codec#of(Class)} takes, and no type arguments.
 *
 * <p>It is {@link Serializable} only because Java then keeps a lambda's types. It is never stored,
 * and may capture anything.
 */
@FunctionalInterface
public interface KeyFunction<T, K extends @Nullable Object> extends Function<T, K>, Serializable {}
