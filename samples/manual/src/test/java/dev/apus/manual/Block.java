package dev.apus.manual;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A block of code in a page.
 *
 * @param label what follows the language on its opening fence
 */
record Block(Line start, String language, String label, String text) {
  private static final Pattern JAVA_STATEMENT = Pattern.compile("(?m)(\\);|\\) \\{}?) *(//.*)?$");

  static Block of(Line start, String info, String text) {
    String[] words = info.strip().split(" +", 2);
    return new Block(
        start, words[0].toLowerCase(Locale.ROOT), words.length > 1 ? words[1] : "", text);
  }

  List<Line> lines() {
    return Line.of(start.file(), start.number() + 1, text);
  }

  boolean isJava() {
    return language.equals("java");
  }

  /** Whether it brings its own imports, and so assumes nothing. */
  boolean isWholeFile() {
    return isJava() && (text.startsWith("import ") || text.startsWith("package "));
  }

  /** A file with a path is part of a project, which release/check-install builds and runs. */
  boolean isProgram() {
    return isWholeFile() && !isInputFile() && text.contains(" void main(");
  }

  boolean isOutput() {
    return label.equals("output");
  }

  /** Whether its label is the path of a file that the reader is told to make. */
  boolean isInputFile() {
    return !label.isEmpty() && !isOutput();
  }

  boolean hidesJava() {
    return (language.isEmpty() || language.equals("text")) && JAVA_STATEMENT.matcher(text).find();
  }
}
