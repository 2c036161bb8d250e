package dev.apus;

import dev.apus.internal.drivers.cluster.Endpoint;
import dev.apus.internal.drivers.cluster.NetworkConfig;
import dev.apus.internal.drivers.cluster.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How a node meets the others of its cluster. Addresses are written {@code host:port}. It is
 * immutable.
 */
public final class Network {
  private final Endpoint address;
  private Endpoint bound;
  private List<Endpoint> seeds = List.of();
  private Optional<Tls> tls = Optional.empty();
  private boolean allowsPlaintext;
  private Duration failureTimeout = Duration.ofSeconds(4);
  private Duration joinTimeout = Duration.ofMinutes(1);

  private Network(Endpoint address) {
    this.address = address;
    bound = address;
  }

  /** A node that the others reach at this address. Without seeds, it founds a cluster. */
  public static Network at(String address) {
    return new Network(Endpoint.parse(address));
  }

  /**
   * The nodes to ask for the way in, spelled as they spell their own addresses. Give all nodes the
   * same list. Its first founds the cluster if none of the others is in one.
   */
  public Network withSeeds(List<String> addresses) {
    Network changed = copy();
    changed.seeds = addresses.stream().map(Endpoint::parse).toList();
    return changed;
  }

  /** Listens on another address than the one that others use, as in a container. */
  public Network boundTo(String localAddress) {
    Network changed = copy();
    changed.bound = Endpoint.parse(localAddress);
    return changed;
  }

  /**
   * Uses mutual TLS, so that only a node whose certificate the others trust can join.
   *
   * @param keyStore a PKCS #12 file with this node's key and certificate
   * @param trustStore a PKCS #12 file with the certificate that signs those of the nodes
   * @param password that of both files
   */
  public Network withTls(Path keyStore, Path trustStore, String password) {
    Network changed = copy();
    changed.tls = Optional.of(new Tls(keyStore, trustStore, password));
    return changed;
  }

  /** Lets the node listen beyond loopback without TLS. Whoever can reach it can then join. */
  public Network allowingPlaintext() {
    Network changed = copy();
    changed.allowsPlaintext = true;
    return changed;
  }

  /**
   * About how long a node may be silent before the others go on without it (4 s). It must be longer
   * than any pause for garbage collection.
   */
  public Network withFailureTimeout(Duration timeout) {
    Network changed = copy();
    changed.failureTimeout = checked("failure", timeout);
    return changed;
  }

  /** How long a node tries to join before its start fails (a minute). */
  public Network withJoinTimeout(Duration timeout) {
    Network changed = copy();
    changed.joinTimeout = checked("join", timeout);
    return changed;
  }

  NetworkConfig plan() {
    return new NetworkConfig(
        address, bound, seeds, tls, allowsPlaintext, failureTimeout, joinTimeout);
  }

  private Network copy() {
    Network copy = new Network(address);
    copy.bound = bound;
    copy.seeds = seeds;
    copy.tls = tls;
    copy.allowsPlaintext = allowsPlaintext;
    copy.failureTimeout = failureTimeout;
    copy.joinTimeout = joinTimeout;
    return copy;
  }

  private static Duration checked(String what, Duration timeout) {
    if (timeout.toSeconds() < 1 || timeout.compareTo(Duration.ofDays(1)) > 0) {
      throw new ApusException(
          "The " + what + " time-out is " + timeout + ". Give from 1 s to a day.");
    }
    return timeout;
  }
}
