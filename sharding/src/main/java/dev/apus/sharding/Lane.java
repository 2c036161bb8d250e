package dev.apus.sharding;

/**
 * The last hop of a path from an origin to a receiver.
 *
 * @param edge which of the streams between the two computations it carries
 * @param feeder if the sender is stateless, its own input lane that this one continues
 */
public record Lane(Address from, Address to, int edge, int feeder) {
  /** The feeder of a lane that starts at its origin. */
  public static final int DIRECT = -1;
}
