package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The appends that wait for one log, in sequence. */
final class AppendQueue {
  private static final long MAX_BYTES = 32 << 20;
  private static final int GROUP_BYTES = 1 << 20;

  /** An append, and who waits for it. */
  record Sent(LogAppend append, CompletableFuture<Void> done) {
    /** What it takes on the heap. */
    long weight() {
      return append.records().length + 128L;
    }
  }

  private final Deque<Sent> queue = new ArrayDeque<>();
  private long bytes;

  CompletableFuture<Void> add(LogAppend append) {
    Sent sent = new Sent(append, new CompletableFuture<>());
    queue.add(sent);
    bytes += sent.weight();
    return sent.done;
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  boolean isFull() {
    return bytes >= MAX_BYTES;
  }

  /** Takes the first appends that share a partition, up to about a megabyte of them. */
  List<Sent> takeGroup(int maxProducers) {
    Set<@Nullable String> producers = new HashSet<>();
    List<Sent> group = new ArrayList<>();
    long size = 0;
    while (!queue.isEmpty()
        && size < GROUP_BYTES
        && producers.size() < maxProducers
        && (group.isEmpty()
            || group.get(0).append.partition().equals(queue.getFirst().append.partition()))) {
      Sent next = queue.removeFirst();
      group.add(next);
      producers.add(next.append.producer());
      size += next.append.records().length;
      bytes -= next.weight();
    }
    return group;
  }

  List<Sent> takeAll() {
    List<Sent> all = List.copyOf(queue);
    queue.clear();
    bytes = 0;
    return all;
  }

  static void fail(List<Sent> group, ApusException reason) {
    group.forEach(sent -> sent.done.completeExceptionally(reason));
  }

  /** Completes a group, of which some may have been refused, by their places in it. */
  static void answer(List<Sent> group, Map<Integer, String> refusals) {
    for (int i = 0; i < group.size(); i++) {
      String reason = refusals.get(i);
      if (reason == null) {
        group.get(i).done.complete(null);
      } else {
        group.get(i).done.completeExceptionally(new ApusException(reason));
      }
    }
  }
}
