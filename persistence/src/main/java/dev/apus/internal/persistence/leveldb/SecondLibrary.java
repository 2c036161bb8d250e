package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.fusesource.leveldbjni.JniDBFactory;
import org.iq80.leveldb.DBFactory;

/**
 * Loads the native library once more. A copy of it has one thread for the compactions of all its
 * databases, so a journal that shared one with spill stores would queue behind theirs, and its
 * commits with it.
 */
final class SecondLibrary extends ClassLoader {
  /** Absent where the library loads only once, as when it is installed on the system. */
  static final Optional<DBFactory> FACTORY = load();

  /** The binding and the code that unpacks and loads it. LevelDB's interfaces stay shared. */
  private static final String OWN_CLASSES = "org.fusesource.";

  private SecondLibrary() {
    super(JniDBFactory.class.getClassLoader());
  }

  private static Optional<DBFactory> load() {
    try {
      Class<?> copy = Class.forName(JniDBFactory.class.getName(), true, new SecondLibrary());
      return Optional.of((DBFactory) copy.getConstructor().newInstance());
    } catch (ReflectiveOperationException | LinkageError unavailable) {
      return Optional.empty();
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith(OWN_CLASSES)) {
      return super.loadClass(name, resolve);
    }
    Class<?> known = findLoadedClass(name);
    return known != null ? known : findClass(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] code = in.readAllBytes();
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
