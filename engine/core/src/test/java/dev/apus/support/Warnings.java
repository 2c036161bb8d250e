package dev.apus.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** Collects what is logged until it is closed. */
public final class Warnings implements AutoCloseable {
  private final PrintStream original = System.err;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();

  public Warnings() {
    System.setErr(new PrintStream(written, true, UTF_8));
  }

  public List<String> containing(String text) {
    return written.toString(UTF_8).lines().filter(line -> line.contains(text)).toList();
  }

  @Override
  public void close() {
    System.setErr(original);
    original.print(written.toString(UTF_8));
  }
}
