package dev.apus.internal.execution.source;

import dev.apus.connector.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a subtask's partitions held at one moment, and has yet to be read. */
final class Backlog {
  private final Function<Partition, Source.Extent> extentOf;
  private boolean isWanted;

  /** The size of each partition that is behind, or 0 if unknown. Null until they are listed. */
  private @Nullable Map<Partition, Long> sizes;

  Backlog(Function<Partition, Source.Extent> extentOf) {
    this.extentOf = extentOf;
  }

  /** Has it measured at the next listing, and returns whether that is news. */
  boolean want() {
    boolean isNews = !isWanted;
    isWanted = true;
    return isNews;
  }

  void listed(Collection<Partition> unfinished) {
    if (isWanted && sizes == null) {
      sizes = new HashMap<>();
      for (Partition partition : unfinished) {
        sizes.put(partition, extentOf.apply(partition).total());
      }
    }
  }

  /** A partition that grows faster than it is read is done once it is past what it had. */
  void read(Partition partition) {
    Long size = sizes == null ? null : sizes.get(partition);
    if (size != null
        && (!partition.hasMore || (size > 0 && extentOf.apply(partition).done() > size))) {
      remove(partition);
    }
  }

  void remove(Partition partition) {
    if (sizes != null) {
      sizes.remove(partition);
    }
  }

  boolean isWanted() {
    return isWanted;
  }

  boolean isRead() {
    return sizes != null && sizes.isEmpty();
  }
}
