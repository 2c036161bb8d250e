package dev.apus.internal.contracts.state;

import java.util.Locale;

/** What a state holds and whose it is. The manifest stores these by name. */
public enum StateKind {
  VALUE(Shape.VALUE, true),
  LIST(Shape.LIST, true),
  MAP(Shape.MAP, true),
  REDUCING(Shape.VALUE, true),
  AGGREGATING(Shape.VALUE, true),
  TIMERS(Shape.TIMERS, true),
  TIMELINE(Shape.TIMELINE, true),
  OPERATOR_LIST(Shape.LIST, false),
  UNION_LIST(Shape.LIST, false),
  BROADCAST(Shape.MAP, false),
  /** A source's place in each of its partitions. */
  PARTITIONS(Shape.MAP, false);

  /** How a state is laid out in a cell. */
  public enum Shape {
    VALUE,
    LIST,
    MAP,
    TIMERS,
    TIMELINE
  }

  private final Shape shape;
  private final boolean keyed;

  StateKind(Shape shape, boolean keyed) {
    this.shape = shape;
    this.keyed = keyed;
  }

  public Shape shape() {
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
