package dev.apus.console;

import dev.apus.codec.CodecException;
import dev.apus.console.ControlProtocol.Reply;
import java.io.IOException;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A run's control socket. A job runs on without one, with a warning, if it cannot be made. */
final class ControlServer implements AutoCloseable {
  private static final long BETWEEN_CHECKS_MILLIS = 1000;
  private static final long CLOSE_PATIENCE_MILLIS = 5000;

  private final ControlFolder folder;
  private final String journal;
  private final JobOperations job;
  private final PrintStream messages;
  private final Thread listener = daemon(this::listenUntilClosed);

  private ControlServer(String journal, JobOperations job, Invocation invocation) {
    folder = new ControlFolder(invocation);
    this.journal = journal;
    this.job = job;
    messages = invocation.messages();
  }

  static ControlServer start(String journal, JobOperations job, Invocation invocation) {
    ControlServer server = new ControlServer(journal, job, invocation);
    server.listener.start();
    return server;
  }

  @Override
  public void close() {
    listener.interrupt();
    try {
      listener.join(CLOSE_PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void listenUntilClosed() {
    try {
      while (!listener.isInterrupted()) {
        listenAt(folder.newSocket(journal));
      }
    } catch (IOException | UnsupportedOperationException e) {
      if (!listener.isInterrupted()) {
        messages.println(
            "Commands such as 'rescale' and 'set' cannot reach this job. " + folder.explain(e));
      }
    }
  }

  /** Returns if the socket is deleted, as cleaners of /tmp do with what is weeks old. */
  private void listenAt(Path socket) throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        Selector selector = Selector.open()) {
      server.bind(UnixDomainSocketAddress.of(socket));
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      while (!listener.isInterrupted() && Files.exists(socket)) {
        selector.select(ready -> {}, BETWEEN_CHECKS_MILLIS);
        SocketChannel client = server.accept();
        if (client != null) {
          daemon(() -> serve(client)).start();
        }
      }
    } finally {
      Files.deleteIfExists(socket);
    }
  }

  private void serve(SocketChannel client) {
    try (client) {
      ControlProtocol.send(client, ControlProtocol.GREETING, job.greeting());
      ControlProtocol.send(client, ControlProtocol.REPLY, replyTo(client));
    } catch (IOException ignored) {
      // The command has chosen another node, or has stopped waiting.
    }
  }

  private Reply replyTo(SocketChannel client) throws IOException {
    try {
      return job.carryOut(ControlProtocol.receive(client, ControlProtocol.REQUEST));
    } catch (CodecException e) {
      return Reply.refusing(
          "The job does not understand this command. Use the release of Apus that it runs.");
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "apus-control");
    thread.setDaemon(true);
    return thread;
  }
}
