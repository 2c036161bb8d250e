package dev.apus.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** What the file system says of a file, in nanoseconds. It tells that a file is as it was. */
record FileAttributes(String name, long size, long created, long modified, int inode) {
  static FileAttributes of(Path file, String name) throws IOException {
    BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
    long created = found.creationTime().to(TimeUnit.NANOSECONDS);
    long modified = found.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    return new FileAttributes(
        name, found.size(), created, modified, Objects.hashCode(found.fileKey()));
  }

  /** An inode alone says little: the next file gets a deleted one's, and a remount changes them. */
  boolean isSameFileAs(FileAttributes other, boolean knowsCreation) {
    boolean isOfAnAge = !knowsCreation || created == other.created;
    return name.equals(other.name)
        ? isOfAnAge || modified == other.modified
        : isOfAnAge && inode == other.inode;
  }
}
