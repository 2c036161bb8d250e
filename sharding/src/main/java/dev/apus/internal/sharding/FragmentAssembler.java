package dev.apus.internal.sharding;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts one recipient's parcels together again. One that lacks a fragment, or whose fragments
 * disagree on their count, is lost as a whole, which any message may be.
 */
public final class FragmentAssembler {
  /** A parcel is given up when this many fragments of others have come since its last. */
  static final int PATIENCE_FRAGMENTS = 1024;

  private record IncompleteMessage(int count, List<byte[]> pieces, long lastHeardAt) {}

  /** From the one that was heard longest ago. */
  private final Map<Long, IncompleteMessage> partials = new LinkedHashMap<>();

  private long heard;

  /** The message, if this fragment completes it. */
  public Optional<byte[]> add(Fragment fragment) {
    if (fragment.count() == 1) {
      return Optional.of(fragment.bytes());
    }
    heard++;
    IncompleteMessage earlier = partials.remove(fragment.parcel());
    partials.values().removeIf(partial -> heard - partial.lastHeardAt > PATIENCE_FRAGMENTS);
    List<byte[]> pieces = earlier == null ? new ArrayList<>() : earlier.pieces;
    if (fragment.index() != pieces.size()
        || (earlier != null && earlier.count != fragment.count())) {
      return Optional.empty();
    }
    pieces.add(fragment.bytes());
    if (pieces.size() < fragment.count()) {
      partials.put(fragment.parcel(), new IncompleteMessage(fragment.count(), pieces, heard));
      return Optional.empty();
    }
    ByteBuffer whole = ByteBuffer.allocate(pieces.stream().mapToInt(piece -> piece.length).sum());
    pieces.forEach(whole::put);
    return Optional.of(whole.array());
  }
}
