package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Dependency;
import dev.apus.function.Outlet;

/**
 * The results of windows.
 *
 * @param <T> the records that went in
 */
public final class WindowStream<O, T> extends StepStream<O> {
  private final Outlet<T> late;
  private final Runnable onLateRead;

  WindowStream(StepStream<O> results, Outlet<T> late, Runnable onLateRead) {
    super(results);
    this.late = late;
    this.onLateRead = onLateRead;
  }

  static <T> Outlet<T> lateOutlet(String name, Codec<T> codec) {
    return Outlet.of(name, codec).dependingOn(Dependency.INPUTS);
  }

  /** The records that came too late for any window. They are counted even if this is not read. */
  public DataStream<T> late() {
    onLateRead.run();
    return output(late);
  }

  @Override
  public WindowStream<O, T> parallelism(int subtasks) {
    super.parallelism(subtasks);
    return this;
  }

  @Override
  public WindowStream<O, T> version(int version) {
    super.version(version);
    return this;
  }
}
