package dev.apus.samples;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands between the nodes of a test, and can hold back all that goes to or from one of them. */
final class Switchboard implements AutoCloseable {
  /** The node to be cut off calls itself by this name, and the others by their number. */
  static final String MARKED_HOST = "localhost";

  /** Pekko's magic number and stream id, and the length of the first frame. */
  private static final int PREAMBLE_BYTES = 9;

  private final List<Closeable> sockets = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile CompletableFuture<Void> whole = CompletableFuture.completedFuture(null);

  /** Returns a port that leads to this one. */
  int forwardTo(int port) throws IOException {
    ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    sockets.add(entrance);
    threads.submit(
        () -> {
          while (true) {
            Socket caller = entrance.accept();
            sockets.add(caller);
            threads.submit(() -> connect(caller, port));
          }
        });
    return entrance.getLocalPort();
  }

  void cut() {
    whole = new CompletableFuture<>();
  }

  void mend() {
    whole.complete(null);
  }

  @Override
  public void close() throws IOException {
    mend();
    for (Closeable socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }

  /** A connection carries data one way, and begins with a handshake that names both its ends. */
  private long connect(Socket caller, int port) throws IOException {
    try (caller;
        Socket callee = new Socket(InetAddress.getLoopbackAddress(), port)) {
      callee.setTcpNoDelay(true);
      InputStream in = caller.getInputStream();
      byte[] preamble = in.readNBytes(PREAMBLE_BYTES);
      byte[] bytes =
          in.readNBytes(ByteBuffer.wrap(preamble).order(ByteOrder.LITTLE_ENDIAN).getInt(5));
      boolean isMarked = new String(bytes, StandardCharsets.ISO_8859_1).contains(MARKED_HOST);
      callee.getOutputStream().write(preamble);
      byte[] buffer = new byte[1 << 16];
      long carried = 0;
      for (int length = bytes.length; length >= 0; length = in.read(buffer), bytes = buffer) {
        if (isMarked) {
          whole.join();
        }
        callee.getOutputStream().write(bytes, 0, length);
        carried += length;
      }
      return carried;
    }
  }
}
