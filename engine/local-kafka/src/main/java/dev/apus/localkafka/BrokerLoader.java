package dev.apus.localkafka;

import java.io.Closeable;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Lets tests use another version of {@code kafka-clients} than the broker needs. The property
 * {@code apus.brokerClients} then names the broker's jar, and it gets a class loader of its own.
 */
final class BrokerLoader {
  private static final ClassLoader LOADER = loader();

  private BrokerLoader() {}

  /** The broker loads its plug-ins through the context of the threads that it starts. */
  static Closeable start(Path settings) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(LOADER);
    try {
      return LOADER
          .loadClass(Broker.class.getName())
          .asSubclass(Closeable.class)
          .getConstructor(Path.class)
          .newInstance(settings);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The broker did not start", e);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static ClassLoader loader() {
    String clients = System.getProperty("apus.brokerClients");
    if (clients == null) {
      return BrokerLoader.class.getClassLoader();
    }
    Stream<String> others =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !new File(entry).getName().startsWith("kafka-clients-"));
    return new URLClassLoader(
        Stream.concat(Stream.of(clients), others).map(BrokerLoader::urlOf).toArray(URL[]::new),
        ClassLoader.getPlatformClassLoader());
  }

  private static URL urlOf(String entry) {
    try {
      return Path.of(entry).toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
