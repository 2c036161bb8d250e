package dev.apus.internal.sql.operator;

import com.google.common.math.LongMath;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.Extent;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.List;

/** The frames of one extent among a partition's sorted rows, and the state of each. */
final class Frames {
  private final Extent extent;
  private final Folder folder;
  private final List<Tuple> rows;
  private final RowOrder peers;
  private final List<SortColumn> order;

  /** A segment tree: the rows' states are its second half, and each other merges two. */
  private final Tuple[] tree;

  Frames(Extent extent, Folder folder, List<Tuple> rows, RowOrder peers, List<SortColumn> order) {
    this.extent = extent;
    this.folder = folder;
    this.rows = rows;
    this.peers = peers;
    this.order = order;
    int size = rows.size();
    tree = new Tuple[2 * size];
    for (int i = 0; i < size; i++) {
      tree[size + i] = folder.add(folder.empty, rows.get(i));
    }
    for (int i = size - 1; i > 0; i--) {
      tree[i] = folder.merge(tree[2 * i], tree[2 * i + 1]);
    }
  }

  /** The state of a row's frame. */
  Tuple of(int row) {
    return between(startOf(row), endOf(row));
  }

  /** The first row that the frame of a later row than all may still need as a row. */
  int firstNeeded() {
    int last = rows.size() - 1;
    return extent.lower() == Extent.START ? Math.min(endOf(last), rows.size()) : startOf(last);
  }

  /** The state of the rows from one index up to another. */
  Tuple between(int from, int to) {
    Tuple earlier = folder.empty;
    Tuple later = folder.empty;
    for (int low = from + rows.size(), high = to + rows.size(); low < high; low /= 2, high /= 2) {
      earlier = low % 2 == 1 ? folder.merge(earlier, tree[low++]) : earlier;
      later = high % 2 == 1 ? folder.merge(tree[--high], later) : later;
    }
    return folder.merge(earlier, later);
  }

  private int startOf(int row) {
    return edge(row, extent.lower(), /* isEnd= */ false);
  }

  private int endOf(int row) {
    return edge(row, extent.upper(), /* isEnd= */ true);
  }

  /** The first row that is at an offset from one or, for an end, the first beyond that. */
  private int edge(int row, long offset, boolean isEnd) {
    if (offset == Extent.START || offset == Extent.END) {
      return offset == Extent.START ? 0 : rows.size();
    }
    if (extent.isInRows()) {
      return (int)
          Math.max(0, Math.min(rows.size(), LongMath.saturatedAdd(offset, row + (isEnd ? 1 : 0))));
    }
    int low = 0;
    int high = rows.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int side = compare(rows.get(middle), rows.get(row), offset);
      if (side < 0 || (side == 0 && isEnd)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Compares a row with the place that is an offset after another. A null has only its peers. */
  private int compare(Tuple row, Tuple current, long offset) {
    if (offset == 0) {
      return peers.compare(row, current);
    }
    SortColumn by = order.get(0);
    int column = by.column();
    if (row.get(column) == null || current.get(column) == null) {
      return peers.compare(row, current);
    }
    Tuple later = by.isDescending() ? current : row;
    Tuple earlier = by.isDescending() ? row : current;
    return Long.compare(
        LongMath.saturatedSubtract(later.getLong(column), earlier.getLong(column)), offset);
  }
}
