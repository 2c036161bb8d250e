package dev.apus.internal.protocol.entity;

import org.jspecify.annotations.Nullable;

/**
 * What the entity of one key does. It is handed the key's cell, and then gets one message for each
 * run, in which it calls the user's code. It does so only on its subtask's thread, so that code
 * never runs beside itself and never blocks a thread that others need.
 */
public final class KeyEntityState {
  private @Nullable KeyLink link;

  /** Returns whether the entity is to passivate. */
  public boolean adopt(KeyLink adopted, KeyLink.Entity self) {
    link = adopted;
    return !adopted.attach(self) && release(adopted);
  }

  /** Returns whether the entity is to passivate. */
  @SuppressWarnings("ReferenceEquality") // A key that is activated again has a new link.
  public boolean release(KeyLink released) {
    boolean isOwn = released == link;
    link = isOwn ? null : link;
    return isOwn;
  }

  public void run(Object thread) {
    if (link != null) {
      link.takeOffer(thread);
    }
  }

  public void stopped() {
    if (link != null) {
      link.detach();
    }
  }
}
