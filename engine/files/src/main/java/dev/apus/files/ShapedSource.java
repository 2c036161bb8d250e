package dev.apus.files;

import dev.apus.codec.Codec;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** See {@link TableFiles#read}. */
final class ShapedSource<R> extends FileSource<R> {
  private final RowShape<R> shape;
  private final RowType<R> type;
  private volatile @Nullable JsonRecords<R> json;

  ShapedSource(RowShape<R> shape, ReadOptions options) {
    super(options);
    this.shape = shape;
    type = RowType.of(shape, options);
    type.requireCells();
  }

  @Override
  public Codec<R> codec() {
    return shape.codec();
  }

  @Override
  ShapedSource<R> with(Consumer<ReadOptions> change) {
    return new ShapedSource<>(shape, options.with(change));
  }

  @Override
  @Nullable RecordCursor<R> cursor(OpenRequest opening) throws IOException {
    try {
      return CsvCursor.open(opening, type);
    } catch (HeaderSearch.IsJson e) {
      // Jackson is slow to load. Threads that race here each make an equal one.
      JsonRecords<R> made = json != null ? json : new JsonRecords<>(type, options);
      json = made;
      return made.open(opening);
    }
  }
}
