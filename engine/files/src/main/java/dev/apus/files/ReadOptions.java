package dev.apus.files;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a source reads. An instance is changed only while {@link #with} makes it. */
final class ReadOptions implements Cloneable {
  SourcePath input;
  boolean following;
  boolean isInOrder;

  /** Empty unless the user has given one. */
  String charset = "";

  /** Those that may divide cells. */
  String separators = ",;\t|";

  boolean hasHeader = true;
  boolean admitsJson;

  /** Whether columns with no name, or with that of another, are given one. */
  boolean namesEveryColumn;

  char decimalMark = NumberParser.UNKNOWN_MARK;
  @Nullable String missing;

  /** The names that components have in a file, where those are not their own. */
  Map<String, String> columns = Map.of();

  ZoneId zone = ZoneOffset.UTC;
  @Nullable String timePattern;

  /** Whether this is a first look, which may doubt what a later row cannot be refused for. */
  boolean isWary;

  /** A job must get the same records after a crash, so one that 0.1 began keeps its rules. */
  boolean isFirstEdition;

  ReadOptions(Path path) {
    input = new SourcePath(path, "*");
  }

  ReadOptions with(Consumer<ReadOptions> change) {
    try {
      ReadOptions changed = (ReadOptions) clone();
      change.accept(changed);
      return changed;
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }

  void rename(String component, String column) {
    columns = new HashMap<>(columns);
    columns.put(component, column);
  }

  void setZone(ZoneId zone) {
    this.zone = zone;
  }

  void setTimePattern(String timePattern) {
    this.timePattern = timePattern;
  }

  void setSeparators(String separators) {
    this.separators = separators;
  }

  void setDecimalMark(char decimalMark) {
    this.decimalMark = decimalMark;
  }

  void setCharset(String charset) {
    this.charset = charset;
  }

  void setMissing(String missing) {
    this.missing = missing;
  }

  void setInput(SourcePath input) {
    this.input = input;
  }

  void follow() {
    following = true;
  }

  void readInOrder() {
    isInOrder = true;
  }

  void omitHeader() {
    hasHeader = false;
  }

  void nameEveryColumn() {
    namesEveryColumn = true;
  }

  void admitJson() {
    admitsJson = true;
  }

  void beWary() {
    isWary = true;
  }

  void readAsFirstEdition() {
    isFirstEdition = true;
  }
}
