package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.nio.file.Path;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.Options;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One of the two implementations of LevelDB. Each reads the files of the other. */
public abstract sealed class Backend permits NativeBackend, JavaBackend {
  Backend() {}

  /** The native library if it loads. If not, the pure-Java port, and a line in the log. */
  public static Backend best() {
    // There the library's sync stops at the drive's cache. The JDK's goes through it.
    if (System.getProperty("os.name", "").startsWith("Mac")) {
      return pureJava();
    }
    try {
      return new NativeBackend();
    } catch (LinkageError unavailable) {
      LoggerFactory.getLogger(Backend.class)
          .warn(
              "The native LevelDB library is not available on {} {}; using the pure-Java LevelDB.",
              System.getProperty("os.name"),
              System.getProperty("os.arch"));
      return pureJava();
    }
  }

  public static Backend pureJava() {
    return new JavaBackend();
  }

  public abstract boolean isNative();

  /** A back end whose compactions hold up none of this one's. */
  Backend apartFromJournals() {
    return this;
  }

  /** Fails if something in this JVM would make LevelDB misname or miss its files. */
  void requireUsable() throws IOException {}

  abstract DB open(Path directory, Options options) throws IOException;

  abstract byte @Nullable [] get(DB db, byte[] key) throws IOException;

  /** Does a read for a thread that the application may interrupt at any time. */
  <T> T read(LevelDb.Operation<T> read, DB db) throws IOException {
    return read.on(db);
  }

  abstract void write(DB db, KeyValueBatch batch, boolean sync) throws IOException;

  abstract void compact(DB db, Path directory, byte[] from, byte[] to) throws IOException;
}
