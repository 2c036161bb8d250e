package dev.apus.internal.sql.logical;

/** Which rows a join gives. Stored plans have these names. */
public enum JoinKind {
  INNER,
  LEFT,
  FULL,
  /** The left rows that have a partner. */
  SEMI,
  ANTI,
  /** Every left row, and whether it has a partner. */
  MARK;

  public boolean givesPairs() {
    return this == INNER || this == LEFT || this == FULL;
  }
}
