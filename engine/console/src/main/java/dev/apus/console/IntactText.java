package dev.apus.console;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * Converts an argument that is to be stored or compared. Outside a UTF-8 locale, the JVM replaces
 * what it cannot decode.
 */
public final class IntactText implements ITypeConverter<String> {
  private static final int REPLACEMENT = 0xFFFD;

  @Override
  public String convert(String text) {
    if (text.indexOf(REPLACEMENT) >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
      throw new TypeConversionException(
          "it has characters that this locale lacks. Set LC_ALL=C.UTF-8");
    }
    return text;
  }
}
