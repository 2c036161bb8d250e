package dev.apus.internal.contracts.state;

import java.util.Locale;

/** What a state holds and whose it is. The manifest stores these by name. */
public enum StateKind {
  VALUE(Structure.VALUE, true),
  LIST(Structure.LIST, true),
  MAP(Structure.MAP, true),
  REDUCING(Structure.VALUE, true),
  AGGREGATING(Structure.VALUE, true),
  TIMERS(Structure.TIMERS, true),
  TIMELINE(Structure.TIMELINE, true),
  OPERATOR_LIST(Structure.LIST, false),
  UNION_LIST(Structure.LIST, false),
  BROADCAST(Structure.MAP, false),
  /** A source's place in each of its partitions. */
  PARTITIONS(Structure.MAP, false);

  /** How a state is laid out in a cell. */
  public enum Structure {
    VALUE,
    LIST,
    MAP,
    TIMERS,
    TIMELINE
  }

  private final Structure shape;
  private final boolean keyed;

  StateKind(Structure shape, boolean keyed) {
    this.shape = shape;
    this.keyed = keyed;
  }

  public Structure shape() {
    return shape;
  }

  public boolean isKeyed() {
    return keyed;
  }

  /** False for what the engine keeps for itself, which has no history. */
  public boolean isUsers() {
    return this != TIMERS && this != PARTITIONS;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
