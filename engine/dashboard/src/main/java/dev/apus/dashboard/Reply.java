package dev.apus.dashboard;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The answer to one request. */
record Reply(int status, String contentType, byte[] body, Runnable onSent) {
  /** The page may load only its own files, and the browser refuses to make markup of any text. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  // Users' text may hold half a surrogate pair, which has no form in UTF-8.
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  /** Writes the fields of a JSON object. */
  interface JsonMembers {
    void writeTo(JsonGenerator json) throws IOException;
  }

  Reply(int status, String contentType, byte[] body) {
    this(status, contentType, body, () -> {});
  }

  static Reply text(int status, String sentence) {
    return new Reply(status, "text/plain; charset=utf-8", (sentence + "\n").getBytes(UTF_8));
  }

  static Reply json(int status, JsonMembers fields) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(body)) {
      json.writeStartObject();
      fields.writeTo(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Reply(status, "application/json", body.toByteArray());
  }

  Reply andThen(Runnable action) {
    return new Reply(status, contentType, body, action);
  }

  void sendOn(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", contentType);
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Cache-Control", "no-store");
    if (status == HTTP_UNAUTHORIZED) {
      headers.set("WWW-Authenticate", "Basic realm=\"Apus\"");
    } else if (status == HTTP_BAD_METHOD) {
      headers.set("Allow", "GET, HEAD");
    }
    if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
