package dev.apus.dashboard;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides who is answered: those who have the token, or without one, those on this machine. */
final class AccessControl {
  private final Optional<byte[]> token;
  private final Pattern localHost;

  AccessControl(DashboardOptions options) {
    token = options.token.map(text -> text.getBytes(UTF_8));
    // Any port will do, since a tunnel may have another.
    localHost =
        Pattern.compile(
            "(localhost|127(\\.\\d{1,3}){3}|\\[(::|0:0:0:0:0:0:0:)1]|%s)(:\\d{1,5})?"
                .formatted(Pattern.quote(options.host)),
            Pattern.CASE_INSENSITIVE);
  }

  /**
   * Why the request is not answered, if it is not.
   *
   * @param isOpen whether its route needs no token
   */
  Optional<Reply> refusal(Headers request, boolean isOpen) {
    if (token.isPresent()) {
      // The time that this takes depends on the length of its first argument alone.
      return isOpen || MessageDigest.isEqual(tokenIn(header(request, "Authorization")), token.get())
          ? Optional.empty()
          : Optional.of(
              Reply.text(
                  HTTP_UNAUTHORIZED,
                  "Give the dashboard's token: as a bearer token, or as the password of any user."));
    }
    // A web site could otherwise point its own name at loopback, and read through a browser here.
    return localHost.matcher(header(request, "Host")).matches()
        ? Optional.empty()
        : Optional.of(
            Reply.text(
                HTTP_FORBIDDEN,
                "Without a token, the dashboard answers only as localhost. Use that name, or give it a token."));
  }

  /** Whether a browser says that a page of another origin made the request. */
  static boolean isFromAnotherSite(Headers request) {
    return header(request, "Sec-Fetch-Site").matches("cross-site|same-site");
  }

  private static byte[] tokenIn(String authorization) {
    String[] parts = authorization.strip().split(" +", 2);
    String credentials = parts.length == 2 ? parts[1] : "";
    String given =
        switch (parts[0].toLowerCase(Locale.ROOT)) {
          case "bearer" -> credentials;
          case "basic" -> passwordIn(credentials);
          default -> "";
        };
    return given.getBytes(UTF_8);
  }

  private static String passwordIn(String credentials) {
    try {
      String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }

  private static String header(Headers request, String name) {
    String value = request.getFirst(name);
    return value == null ? "" : value;
  }
}
