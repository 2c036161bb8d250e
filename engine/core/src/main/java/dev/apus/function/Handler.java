package dev.apus.function;

/** Code that is called with one thing at a time. What a call does takes effect when it returns. */
@FunctionalInterface
public interface Handler<T> {
  void handle(T value) throws Exception;
}
