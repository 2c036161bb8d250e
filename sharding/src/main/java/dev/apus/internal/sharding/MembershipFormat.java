package dev.apus.internal.sharding;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * A {@link MembershipUpdate} as bytes. Like that of a {@link Fragment}, the layout can never
 * change.
 */
final class MembershipFormat {
  private interface ValueWriter<V> {
    void write(V value) throws IOException;
  }

  private interface ValueReader<V> {
    V read() throws IOException;
  }

  private MembershipFormat() {}

  static byte[] encode(MembershipUpdate update) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeUTF(update.from().address());
      out.writeLong(update.from().uid());
      out.writeLong(update.serial());
      out.writeLong(update.heard());
      out.writeBoolean(update.asks());
      writeMap(update.registrations(), out, registration -> writeRegistration(registration, out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * The inverse of {@link #encode}.
   *
   * @throws IllegalArgumentException if the bytes are damaged
   */
  static MembershipUpdate decode(byte[] bytes) {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    try {
      MembershipUpdate update =
          new MembershipUpdate(
              new Member(in.readUTF(), in.readLong()),
              in.readLong(),
              in.readLong(),
              in.readBoolean(),
              readMap(in, () -> readRegistration(in)));
      if (in.available() > 0) {
        throw new IOException("it goes on after its end");
      }
      return update;
    } catch (IOException e) {
      String problem = e instanceof EOFException ? "it ends early" : e.getMessage();
      throw new IllegalArgumentException("A message between nodes is damaged: " + problem + ".", e);
    }
  }

  private static void writeRegistration(Registration registration, DataOutputStream out)
      throws IOException {
    out.writeUTF(registration.stage().name());
    writeMap(registration.fingerprint(), out, value -> writeText(value, out));
    writeMap(registration.subtasks(), out, out::writeInt);
  }

  private static Registration readRegistration(DataInputStream in) throws IOException {
    return new Registration(
        readStage(in), readMap(in, () -> readText(in)), readMap(in, in::readInt));
  }

  private static Registration.Standing readStage(DataInputStream in) throws IOException {
    try {
      return Registration.Standing.valueOf(in.readUTF());
    } catch (IllegalArgumentException e) {
      throw new IOException("a registration is at an unknown stage", e);
    }
  }

  private static <V> void writeMap(Map<String, V> map, DataOutputStream out, ValueWriter<V> values)
      throws IOException {
    out.writeInt(map.size());
    for (Map.Entry<String, V> entry : map.entrySet()) {
      writeText(entry.getKey(), out);
      values.write(entry.getValue());
    }
  }

  private static <V> Map<String, V> readMap(DataInputStream in, ValueReader<V> values)
      throws IOException {
    Map<String, V> map = new HashMap<>();
    for (int left = readCount(in); left > 0; left--) {
      map.put(readText(in), values.read());
    }
    return map;
  }

  /** Unlike {@code writeUTF}, it takes a text of any length. */
  private static void writeText(String text, DataOutputStream out) throws IOException {
    out.writeInt(text.length());
    out.writeChars(text);
  }

  private static String readText(DataInputStream in) throws IOException {
    byte[] chars = new byte[Character.BYTES * readCount(in)];
    in.readFully(chars);
    return ByteBuffer.wrap(chars).asCharBuffer().toString();
  }

  /** Whatever is counted takes at least as many bytes as a character. */
  private static int readCount(DataInputStream in) throws IOException {
    int count = in.readInt();
    if (count < 0 || count > in.available() / Character.BYTES) {
      throw new IOException("it has no room for a count of " + count);
    }
    return count;
  }
}
