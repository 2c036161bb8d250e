package dev.apus.soak.cluster;

/** What can be done to a cluster, with how often it is in the deck that faults are drawn from. */
enum Fault {
  KILL(5),
  FREEZE(4),
  PARTITION(3),
  DATABASE_CUT(2),
  DATABASE_RESTART(4),
  RESCALE(6),
  UPGRADE(1);

  final int cards;

  Fault(int cards) {
    this.cards = cards;
  }
}
