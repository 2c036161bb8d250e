package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import dev.apus.ApusException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A character set, as far as finding line ends and quotes in its bytes needs it. */
final class TextEncoding {
  private static final Pattern WIDE = Pattern.compile("UTF-(?:16|32)(?:LE)?");

  /** How zip, old Excel, zstd, xz, bzip2, 7z and Parquet files begin. */
  private static final Pattern BINARY =
      Pattern.compile("504b0304|d0cf11e0|28b52ffd|fd377a58|425a683.3141|377abcaf|5041523115");

  private static final int TELLING_BYTES = 6;
  private static final ByteOrderMark[] MARKS = {
    UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE, ByteOrderMark.UTF_8
  };

  final Charset charset;

  /** The bytes in a code unit. */
  final int width;

  private final byte[] mark;

  /** An empty name stands for UTF-8. */
  TextEncoding(String name) {
    Matcher wide = WIDE.matcher(name);
    boolean isWide = wide.find();
    String plain = name.isEmpty() ? "UTF-8" : name;
    charset = Charset.forName(isWide ? wide.group().replaceFirst("\\d$", "$0BE") : plain);
    mark = "\uFEFF".getBytes(isWide ? charset : UTF_8);
    width = isWide ? mark.length : 1;
  }

  static boolean isKnown(String name) {
    return name.isEmpty() || (name.matches("\\p{Alnum}[\\w.:+-]*") && Charset.isSupported(name));
  }

  /** The name of a character set in which lines can be found without decoding. */
  static String checked(Charset charset) {
    String ascii = "\t\n\r\u001b \",;09AZaz";
    boolean isWide = WIDE.matcher(charset.name()).find();
    if (!isWide && !new String(ascii.getBytes(UTF_8), charset).equals(ascii)) {
      throw new ApusException(
          charset + " cannot be read, since it is not built on ASCII. Convert the files to UTF-8.");
    }
    return charset.name();
  }

  /**
   * Consumes a file's byte order mark, and returns the character set that it names, if any. Returns
   * null if bytes yet to come could change the answer.
   */
  static @Nullable String markedIn(SlidingBuffer window, boolean following) throws IOException {
    window.fill();
    byte[] start = Arrays.copyOf(window.bytes, Math.min(window.available(), TELLING_BYTES));
    String hex = HexFormat.of().formatHex(start);
    if (BINARY.matcher(hex).lookingAt()) {
      throw new ApusException(
          window.content.file
              + " is an archive, a workbook or another binary file. Unpack it, or save it as text. Only gzip is read directly.");
    }
    if (following && start.length < Integer.BYTES && !hex.matches("(..)*0[ad].*")) {
      return null;
    }
    ByteOrderMark found =
        BOMInputStream.builder().setByteArray(start).setByteOrderMarks(MARKS).get().getBOM();
    window.consume(found == null ? 0 : found.length());
    return found == null ? "" : found.getCharsetName();
  }

  /** How many bytes of byte order marks begin a range. Files that were joined have them inside. */
  int marksAt(byte[] bytes, int from, int to) {
    int at = from;
    while (at + mark.length <= to
        && Arrays.equals(bytes, at, at + mark.length, mark, 0, mark.length)) {
      at += mark.length;
    }
    return at - from;
  }

  /** The code unit at an index. A single byte beyond ASCII comes out negative. */
  int unitAt(byte[] bytes, int index) {
    boolean isBigEndian = mark[0] != (byte) 0xff;
    int unit = width == 1 ? bytes[index] : 0;
    for (int i = 0; i < width && width > 1; i++) {
      unit = (unit << 8) | (bytes[index + (isBigEndian ? i : width - 1 - i)] & 0xff);
    }
    return unit;
  }
}
