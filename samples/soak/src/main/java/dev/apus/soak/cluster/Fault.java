package dev.apus.soak.cluster;

/** What can be done to a cluster, with how often it is in the deck that faults are drawn from. */
enum Fault {
  KILL(3),
  FREEZE(4),
  PARTITION(3),
  DATABASE_CUT(3),
  DATABASE_RESTART(7),
  RESCALE(8),
  UPGRADE(1);

  final int cards;

  Fault(int cards) {
    this.cards = cards;
  }
}
