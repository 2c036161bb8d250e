package dev.apus.internal.protocol.ownership;

/** The way from one party to another, which can answer. Two ways to one party are equal. */
public interface Peer {
  void tell(ControlMessage message);
}
