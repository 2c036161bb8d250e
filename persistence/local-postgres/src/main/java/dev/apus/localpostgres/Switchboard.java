package dev.apus.localpostgres;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the nodes of a test, and between them and their database. A cut holds bytes back,
 * as a broken network does, and they arrive late once it is mended. A node is known by the port of
 * its entrance.
 */
public final class Switchboard implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  /** Pekko's magic number and stream id, and the length of the first frame. */
  private static final int PREAMBLE_BYTES = 9;

  /** Where each of Pekko's frames names the actor system that sent it. */
  private static final int SENDER_OFFSET = 4;

  private static final int NOWHERE = 0;

  private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Integer, Integer> portsOfNodes = new ConcurrentHashMap<>();
  private final Map<Long, Integer> nodesOfSenders = new ConcurrentHashMap<>();

  private Set<Integer> apart = Set.of();
  private Set<Integer> withoutDatabase = Set.of();

  /** What is done with a connection. */
  private interface Call {
    void carry(Socket caller) throws IOException, InterruptedException;
  }

  /** The address that a node is to call its own. */
  public static String addressOf(int node) {
    return HOST + ":" + node;
  }

  /** Returns a node whose entrance leads nowhere yet. */
  public int addNode() throws IOException {
    int node = listen(this::carryToNode);
    unplug(node);
    return node;
  }

  /** Leads a node's entrance to a free port, and returns the address that the node is to bind. */
  public String plugIn(int node) {
    int port = FreePorts.next();
    portsOfNodes.put(node, port);
    return HOST + ":" + port;
  }

  /** For a node that has gone, since its port may soon be another program's. */
  public void unplug(int node) {
    portsOfNodes.put(node, NOWHERE);
  }

  /** Returns a port that leads one node to the database's. */
  public int addDatabaseLine(int node, int databasePort) throws IOException {
    BooleanSupplier isCut = () -> withoutDatabase.contains(node);
    return listen(
        caller -> {
          Socket database = dial(databasePort);
          inBackground(database, unused -> pump(database, caller, isCut));
          pump(caller, database, isCut);
        });
  }

  /** Parts these nodes from the others. Each side still hears itself. */
  public synchronized void cut(Set<Integer> nodes) {
    apart = Set.copyOf(nodes);
    notifyAll();
  }

  public synchronized void cutFromDatabase(Set<Integer> nodes) {
    withoutDatabase = Set.copyOf(nodes);
    notifyAll();
  }

  public void mend() {
    cut(Set.of());
    cutFromDatabase(Set.of());
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    for (Closeable socket : sockets) {
      socket.close();
    }
  }

  private int listen(Call call) throws IOException {
    ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    sockets.add(entrance);
    threads.execute(
        () -> {
          try {
            while (true) {
              inBackground(entrance.accept(), call);
            }
          } catch (IOException e) {
            if (!entrance.isClosed()) {
              throw new UncheckedIOException(e);
            }
          }
        });
    return entrance.getLocalPort();
  }

  private void inBackground(Socket socket, Call call) {
    sockets.add(socket);
    threads.execute(
        () -> {
          try (socket) {
            socket.setTcpNoDelay(true);
            call.carry(socket);
          } catch (IOException | InterruptedException hungUp) {
            // Closing the socket tells the other end.
          } finally {
            sockets.remove(socket);
          }
        });
  }

  /** A connection between nodes carries data one way. */
  private void carryToNode(Socket caller) throws IOException, InterruptedException {
    int callee = caller.getLocalPort();
    InputStream in = caller.getInputStream();
    byte[] preamble = in.readNBytes(PREAMBLE_BYTES);
    if (preamble.length < PREAMBLE_BYTES) {
      return;
    }
    byte[] frame = in.readNBytes(littleEndian(preamble).getInt(PREAMBLE_BYTES - Integer.BYTES));
    if (frame.length < SENDER_OFFSET + Long.BYTES) {
      return;
    }
    long sender = littleEndian(frame).getLong(SENDER_OFFSET);
    // A sender's first connection begins with a handshake that names both ends. Later ones may not.
    portsOfNodes.keySet().stream()
        .filter(node -> node != callee && names(frame, node))
        .findAny()
        .ifPresent(node -> nodesOfSenders.putIfAbsent(sender, node));
    BooleanSupplier isCut = () -> isCut(nodesOfSenders.get(sender), callee);
    awaitWhole(isCut);
    int port = portsOfNodes.getOrDefault(callee, NOWHERE);
    if (port != NOWHERE) {
      try (Socket node = dial(port)) {
        inBackground(node, unused -> pump(node, caller, isCut));
        node.getOutputStream().write(preamble);
        node.getOutputStream().write(frame);
        pump(caller, node, isCut);
      }
    }
  }

  /** Any cut holds up a caller that is not known, so that none can leak through. */
  private boolean isCut(@Nullable Integer caller, int callee) {
    return caller == null ? !apart.isEmpty() : apart.contains(caller) != apart.contains(callee);
  }

  /** Even that one end has hung up does not cross a cut. */
  private void pump(Socket from, Socket to, BooleanSupplier isCut)
      throws IOException, InterruptedException {
    byte[] buffer = new byte[1 << 14];
    try (to) {
      for (int length = 0; length >= 0; ) {
        to.getOutputStream().write(buffer, 0, length);
        try {
          length = from.getInputStream().read(buffer);
        } finally {
          awaitWhole(isCut);
        }
      }
    }
  }

  private synchronized void awaitWhole(BooleanSupplier isCut) throws InterruptedException {
    while (isCut.getAsBoolean()) {
      wait();
    }
  }

  /** Whether a frame has a node's address in Protobuf: the host, and the port as field 4. */
  private static boolean names(byte[] frame, int node) {
    StringBuilder address = new StringBuilder(HOST).append((char) (4 << 3));
    for (int rest = node; rest > 0; rest >>= 7) {
      address.append((char) (rest < 0x80 ? rest : (rest & 0x7f) | 0x80));
    }
    return new String(frame, StandardCharsets.ISO_8859_1).contains(address);
  }

  private static Socket dial(int port) throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), port);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
