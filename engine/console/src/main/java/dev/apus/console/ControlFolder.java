package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The folder in which one user's running jobs have their sockets. That only this user can enter it
 * is all the authentication there is. It is not in the state folder, since a socket's path must be
 * short, and a job in a database has no such folder.
 */
final class ControlFolder {
  static final String VARIABLE = "APUS_CONTROL_DIR";

  /** That of macOS, which is a little below Linux's. */
  private static final int MAX_PATH_BYTES = 102;

  private static final int JOURNAL_HASH_BYTES = 8;
  private static final String SUFFIX = ".sock";
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final Path parent;
  private final Path folder;

  ControlFolder(Invocation invocation) {
    parent =
        Path.of(
                invocation
                    .variable(VARIABLE)
                    .filter(given -> !given.isEmpty())
                    .orElse(System.getProperty("java.io.tmpdir")))
            .toAbsolutePath();
    folder =
        parent.resolve("apus-" + System.getProperty("user.name").replaceAll("\\W", "_") + ".ctl");
  }

  /** What stands for a state folder, by whichever path it is reached. */
  static String journalIn(Path state) {
    try {
      return state.toRealPath().toString();
    } catch (IOException e) {
      return state.toAbsolutePath().toString();
    }
  }

  /** A free name for a socket. Each process has its own, since several may run one job. */
  Path newSocket(String journal) throws IOException {
    String own = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    Path socket = folder.resolve(prefixOf(journal) + own + SUFFIX);
    if (socket.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
      throw new IOException("its path is too long for a socket");
    }
    try {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    } catch (FileAlreadyExistsException e) {
      checkIsPrivate();
      removeStale();
    }
    return socket;
  }

  /** The sockets of the processes that use a journal, and perhaps of some that were killed. */
  List<Path> socketsOf(String journal) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    checkIsPrivate();
    return list(prefixOf(journal));
  }

  /** The cause and the fix, as two sentences. */
  String explain(Exception failure) {
    return "The folder for control sockets, %s, cannot be used (%s). Set %s to an existing folder with a short path, for the job and the commands alike."
        .formatted(
            folder,
            failure.getClass() == IOException.class ? failure.getMessage() : failure,
            VARIABLE);
  }

  /** Anyone can make a folder of this name first, in a place like /tmp. */
  private void checkIsPrivate() throws IOException {
    PosixFileAttributes found =
        Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!found.isDirectory() || !found.owner().equals(thisUser())) {
      throw new IOException("it is not a folder of this user's");
    }
    if (!PRIVATE.containsAll(found.permissions())) {
      throw new IOException("other users have access to it, and its mode must be 700");
    }
  }

  /** A user in a container may have no name to look up. */
  private UserPrincipal thisUser() throws IOException {
    Path probe = Files.createTempFile(parent, "apus-", null);
    try {
      return Files.getOwner(probe, LinkOption.NOFOLLOW_LINKS);
    } finally {
      Files.delete(probe);
    }
  }

  /** A process that was killed leaves a socket which refuses connections. */
  private void removeStale() throws IOException {
    for (Path socket : list("")) {
      if (isStale(socket)) {
        Files.deleteIfExists(socket);
      }
    }
  }

  private static boolean isStale(Path socket) {
    try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      probe.configureBlocking(false);
      probe.connect(UnixDomainSocketAddress.of(socket));
      return false;
    } catch (IOException e) {
      return e instanceof ConnectException;
    }
  }

  private List<Path> list(String prefix) throws IOException {
    List<Path> sockets = new ArrayList<>();
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder, prefix + "*" + SUFFIX)) {
      all.forEach(sockets::add);
    }
    return sockets;
  }

  private static String prefixOf(String journal) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(journal.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, JOURNAL_HASH_BYTES) + "-";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
