package dev.apus.function;

/** Code that is called with nothing. */
@FunctionalInterface
public interface Action {
  void run() throws Exception;
}
