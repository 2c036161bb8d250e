package dev.apus.internal.model.graph;

import dev.apus.function.Handler;
import dev.apus.function.Output;
import org.jspecify.annotations.Nullable;

/**
 * The handler of a step of the engine's own that makes at most one record of each and changes no
 * state, with a short cut that does the same. A record on which the short cut throws is left to the
 * handler.
 *
 * @param only the class of the records that give anything, or {@code Object} if any may
 */
public record Projecting(
    Handler<Object> handler, Class<?> only, Preparation preparation, Output<Object> out)
    implements StatelessHandlers.Pure<Object> {
  /**
   * Gives the short cut for some records. In a keyed step they have one key, whose state it may
   * read.
   */
  public interface Preparation {
    Projection prepare();
  }

  /** It returns soon, and never touches its thread's interrupt. */
  public interface Projection extends Preparation {
    /** Null for no record. The times are the record's and the clock's, in milliseconds. */
    @Nullable Object project(Object record, long eventTime, long now);

    @Override
    default Projection prepare() {
      return this;
    }
  }

  @Override
  public void handle(Object record) throws Exception {
    handler.handle(record);
  }
}
