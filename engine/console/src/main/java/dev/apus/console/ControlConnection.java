package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.console.ControlProtocol.Greeting;
import dev.apus.console.ControlProtocol.Reply;
import dev.apus.console.ControlProtocol.Request;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A command's connection to one running process, for one request. */
record ControlConnection(SocketChannel channel, Greeting greeting) implements AutoCloseable {
  static final int GREETING_PATIENCE_SECONDS = 10;

  /**
   * Empty if the socket's process has ended.
   *
   * @throws TimeoutException if the process is there and does not answer, as when it is frozen
   */
  static Optional<ControlConnection> to(Path socket) throws IOException, TimeoutException {
    SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    Future<?> watchdog =
        CompletableFuture.runAsync(
            () -> close(channel),
            CompletableFuture.delayedExecutor(GREETING_PATIENCE_SECONDS, TimeUnit.SECONDS));
    try {
      channel.connect(UnixDomainSocketAddress.of(socket));
      return Optional.of(
          new ControlConnection(
              channel, ControlProtocol.receive(channel, ControlProtocol.GREETING)));
    } catch (ClosedChannelException e) {
      throw new TimeoutException();
    } catch (IOException e) {
      close(channel);
      return Optional.empty();
    } finally {
      watchdog.cancel(false);
    }
  }

  /** Waits for as long as the job takes, or until the command is asked to stop. */
  Reply ask(Request request, Invocation invocation) {
    invocation.onStop(this::close);
    try {
      ControlProtocol.send(channel, ControlProtocol.REQUEST, request);
      return ControlProtocol.receive(channel, ControlProtocol.REPLY);
    } catch (IOException e) {
      throw new ApusException(
          (channel.isOpen() ? "The job's process ended" : "The command was stopped")
              + " before the answer came. The request may take effect all the same, so check before you repeat it.",
          e);
    }
  }

  @Override
  public void close() {
    close(channel);
  }

  private static void close(SocketChannel channel) {
    try {
      channel.close();
    } catch (IOException ignored) {
      // Nothing more is wanted of it.
    }
  }
}
