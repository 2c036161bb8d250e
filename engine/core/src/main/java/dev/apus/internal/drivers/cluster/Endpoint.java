package dev.apus.internal.drivers.cluster;

import dev.apus.ApusException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host, with an IPv6 address in brackets, and a port. */
public record Endpoint(String host, int port) {
  private static final Pattern FORM = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  public static Endpoint parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
      throw new ApusException(
          "'%s' is not a node's address. Give HOST:PORT, such as 127.0.0.1:7355.".formatted(text));
    }
    return new Endpoint(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  void checkIsLoopback(String fix) {
    try {
      if (!InetAddress.getByName(host).isLoopbackAddress()) {
        throw new ApusException(
            "A node that listens on %s lets anyone who can reach it join the cluster and read its records. %s."
                .formatted(this, fix));
      }
    } catch (UnknownHostException e) {
      throw new ApusException("The host '" + host + "' is not known. Check its name.", e);
    }
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
