package dev.apus.codecs;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Puts a length before a library's bytes, so that the library cannot read past its value. */
abstract class LibraryCodec<T> implements Codec<T> {
  private final String name;
  private final Schema schema;
  private final String writeFix;
  private final String readFix;

  LibraryCodec(String name, String writeFix, String readFix) {
    this.name = name;
    this.schema = Schema.opaque(name);
    this.writeFix = writeFix;
    this.readFix = readFix;
  }

  abstract byte[] write(T value) throws IOException;

  abstract @Nullable T read(byte[] bytes) throws IOException;

  @Override
  public final void encode(@Nullable T value, Encoder out) {
    if (value == null) {
      throw new CodecException(
          "Cannot encode null as "
              + name
              + ". Use Codec.optionalOf for a value that may be absent.");
    }
    try {
      out.writeBytes(write(value));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // The libraries recurse, so a value that contains itself overflows the stack.
      throw failure("encode", e, writeFix);
    }
  }

  @Override
  public final T decode(Decoder in) {
    try {
      T value = read(in.readBytes());
      if (value == null) {
        throw new IOException("the bytes stand for null");
      }
      return value;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw failure("decode", e, readFix + " If the bytes are damaged, restore a copy of the job.");
    }
  }

  @Override
  public final Schema schema() {
    return schema;
  }

  private CodecException failure(String action, Throwable cause, String fix) {
    String problem = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    return new CodecException("Cannot " + action + " " + name + ": " + problem + ". " + fix, cause);
  }
}
