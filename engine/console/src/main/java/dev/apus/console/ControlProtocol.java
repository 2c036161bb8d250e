package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Optional;

/**
 * What goes through a control socket: the process's greeting, one request, and its reply. The two
 * ends may be of different releases, so add requests, and change none.
 */
final class ControlProtocol {
  static final Codec<Greeting> GREETING = Codec.ofRecord(Greeting.class);
  static final Codec<Request> REQUEST = Codec.ofSealed(Request.class);
  static final Codec<Reply> REPLY = Codec.ofRecord(Reply.class);

  private static final int MAX_BYTES = 256 << 20;

  /** Who answers. It is hosting if its build is the one that runs the job. */
  record Greeting(String job, String build, boolean isHosting) {}

  sealed interface Request {}

  record BackUp(String folder) implements Request {}

  record Upgrade() implements Request {}

  record Rescale(int parallelism) implements Request {}

  /** With no value, it deletes. */
  record Edit(String state, String key, Optional<String> value) implements Request {}

  record ShowKey(String key) implements Request {}

  record ShowEdits() implements Request {}

  record ShowAffected() implements Request {}

  /** What the command is to print on standard output and on standard error. */
  record Reply(boolean isDone, String results, String message) {
    static Reply showing(String results) {
      return new Reply(true, results, "");
    }

    static Reply saying(String message) {
      return new Reply(true, "", message);
    }

    static Reply refusing(String message) {
      return new Reply(false, "", message);
    }

    void deliverTo(Invocation invocation) {
      if (!isDone) {
        throw new ApusException(message);
      }
      invocation.print(results);
      if (!message.isEmpty()) {
        invocation.messages().println(message);
      }
    }
  }

  private ControlProtocol() {}

  static <T> void send(SocketChannel channel, Codec<T> codec, T message) throws IOException {
    byte[] bytes = codec.toBytes(message);
    ByteBuffer frame =
        ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    Channels.newOutputStream(channel).write(frame.array());
  }

  static <T> T receive(SocketChannel channel, Codec<T> codec) throws IOException {
    DataInputStream in = new DataInputStream(Channels.newInputStream(channel));
    int length = in.readInt();
    if (length < 0 || length > MAX_BYTES) {
      throw new IOException("a message has " + length + " bytes");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return codec.fromBytes(bytes);
  }
}
