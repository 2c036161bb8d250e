package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that make a run one node of a cluster. */
final class NetworkOptions {
  private static final String PASSWORD_VARIABLE = "APUS_TLS_PASSWORD";

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Be a node of a cluster, which the others reach here. Needs --journal.")
  private @Nullable String listen;

  @Option(
      names = "--seeds",
      paramLabel = "HOST:PORT",
      split = ",",
      description =
          "The same on every node. The first founds the cluster. Default: this node does.")
  private List<String> seeds = new ArrayList<>();

  @Option(
      names = "--bind",
      paramLabel = "HOST:PORT",
      description = "The local address, if it is not that of --listen, as in a container.")
  private @Nullable String bind;

  @Option(
      names = "--tls-key-store",
      paramLabel = "FILE",
      description = "This node's key, as PKCS #12. The password is in $APUS_TLS_PASSWORD.")
  private @Nullable Path keyStore;

  @Option(
      names = "--tls-trust-store",
      paramLabel = "FILE",
      description = "The certificate that signs the nodes', with the same password.")
  private @Nullable Path trustStore;

  @Option(names = "--allow-plaintext", description = "Listen beyond loopback without TLS.")
  private boolean allowsPlaintext;

  @Option(
      names = "--failure-timeout",
      paramLabel = "D",
      description =
          "How long a node may be silent before the others go on without it. Default: 4s.")
  private @Nullable Duration failureTimeout;

  boolean isGiven() {
    return listen != null;
  }

  Optional<String> address() {
    return Optional.ofNullable(listen);
  }

  /** Empty if the run is no node. */
  Optional<Network> network(CommandLine command, Invocation invocation) {
    if (listen == null) {
      if (!seeds.isEmpty()
          || allowsPlaintext
          || Stream.of(bind, keyStore, trustStore, failureTimeout).anyMatch(Objects::nonNull)) {
        throw new ParameterException(
            command, "A node of a cluster needs an address. Give --listen.");
      }
      return Optional.empty();
    }
    try {
      Network network = Network.at(listen).withSeeds(seeds);
      network = bind == null ? network : network.boundTo(bind);
      network = allowsPlaintext ? network.allowingPlaintext() : network;
      network = failureTimeout == null ? network : network.withFailureTimeout(failureTimeout);
      return Optional.of(
          keyStore == null && trustStore == null ? network : withTls(network, invocation));
    } catch (ApusException e) {
      throw new ParameterException(command, e.getMessage());
    }
  }

  private Network withTls(Network network, Invocation invocation) {
    String password = invocation.variable(PASSWORD_VARIABLE).orElse(null);
    if (keyStore == null || trustStore == null || password == null) {
      throw new ApusException(
          "TLS needs --tls-key-store, --tls-trust-store, and their password in the variable "
              + PASSWORD_VARIABLE
              + ". Give all three.");
    }
    return network.withTls(keyStore, trustStore, password);
  }
}
