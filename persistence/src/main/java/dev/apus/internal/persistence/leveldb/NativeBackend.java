package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.nio.file.Path;
import org.fusesource.leveldbjni.JniDBFactory;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.DBFactory;
import org.iq80.leveldb.Options;
import org.iq80.leveldb.ReadOptions;
import org.iq80.leveldb.WriteBatch;
import org.iq80.leveldb.WriteOptions;
import org.jspecify.annotations.Nullable;

/** LevelDB through JNI. Constructing it throws a {@link LinkageError} where it does not load. */
final class NativeBackend extends Backend {
  private final DBFactory factory;

  NativeBackend() {
    this(JniDBFactory.factory);
  }

  private NativeBackend(DBFactory factory) {
    this.factory = factory;
  }

  @Override
  Backend apartFromJournals() {
    return new NativeBackend(SecondLibrary.FACTORY.orElse(factory));
  }

  @Override
  public boolean isNative() {
    return true;
  }

  @Override
  DB open(Path directory, Options options) throws IOException {
    return factory.open(directory.toFile(), options);
  }

  @Override
  byte @Nullable [] get(DB db, byte[] key) {
    return db.get(key, new ReadOptions().verifyChecksums(true));
  }

  @Override
  void write(DB db, KeyValueBatch batch, boolean sync) throws IOException {
    try (WriteBatch changes = db.createWriteBatch()) {
      batch.copyTo(changes);
      db.write(changes, new WriteOptions().sync(sync));
    }
  }

  @Override
  void compact(DB db, Path directory, byte[] from, byte[] to) {
    db.compactRange(from, to);
  }
}
