package dev.apus.console;

import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a value that is written as {@code state} shows it, {@code Meter(id: "m1", total: 12)}, or
 * as JSON. The type decides how, so text that looks like a number stays text.
 */
final class ValueText {
  private static final Pattern SPACE = Pattern.compile("\\s*");
  private static final Pattern WORD = Pattern.compile("[^\\s,:\"(){}\\[\\]]+");
  private static final Pattern TIME = Pattern.compile("[-+.:\\dTZ]*[\\dZ](\\[[^\\]]*])?");
  private static final Pattern NULL = Pattern.compile("null\\b");
  private static final Pattern ESCAPE = Pattern.compile("[\"\\\\/bfnrt]|u\\p{XDigit}{4}");

  private final String text;
  private int at;

  private ValueText(String text) {
    this.text = text;
  }

  /** A value without parts is the whole text, with no quotes. An empty optional is no text. */
  static Object parse(ValueType type, String text) {
    if (type.is(Optional.class)) {
      return text.isEmpty() ? Optional.empty() : Optional.of(parse(type.arguments().get(0), text));
    }
    if (ScalarText.reads(type.raw())) {
      return ScalarText.parse(type.raw(), text);
    }
    ValueText reader = new ValueText(text);
    Object value = reader.value(type);
    reader.skipSpace();
    if (reader.at < text.length()) {
      throw reader.expected("the end");
    }
    return value;
  }

  private Object value(ValueType type) {
    skipSpace();
    if (type.is(Optional.class)) {
      return take(NULL).isPresent()
          ? Optional.empty()
          : Optional.of(value(type.arguments().get(0)));
    } else if (ScalarText.reads(type.raw())) {
      return ScalarText.parse(type.raw(), scalar(type.raw()));
    } else if (type.is(List.class)) {
      return elements(type, "[]");
    } else if (type.is(Set.class)) {
      return new LinkedHashSet<>(elements(type, isAt('{') ? "{}" : "[]"));
    } else if (type.is(Map.class)) {
      return map(type);
    } else if (type.raw().isRecord() && isAt('{')) {
      return fields(type.raw(), "{}");
    } else if (type.raw().isRecord() || type.raw().isSealed()) {
      return namedRecord(type.raw());
    }
    throw new BadValueException("a value of type " + type + " cannot be read from text");
  }

  private String scalar(Class<?> type) {
    if (isAt('"')) {
      return string();
    }
    if (type == String.class || type == Character.class) {
      throw expected("text in double quotes");
    }
    return take(Temporal.class.isAssignableFrom(type) ? TIME : WORD)
        .orElseThrow(() -> expected("a value"));
  }

  private List<Object> elements(ValueType type, String brackets) {
    List<Object> elements = new ArrayList<>();
    within(brackets, () -> elements.add(value(type.arguments().get(0))));
    return elements;
  }

  private Map<Object, Object> map(ValueType type) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    within(
        "{}",
        () -> {
          Object key = value(type.arguments().get(0));
          expect(':');
          if (entries.put(key, value(type.arguments().get(1))) != null) {
            throw new BadValueException(
                "the key " + BadValueException.quoted(key.toString()) + " is given twice");
          }
        });
    return entries;
  }

  private Object namedRecord(Class<?> type) {
    List<Class<?>> members = recordsOf(type).toList();
    int start = at;
    String name = take(WORD).orElse("");
    for (Class<?> member : members) {
      if (member.getSimpleName().equals(name)) {
        return fields(member, "()");
      }
    }
    at = start;
    throw expected(
        members.stream()
                .map(member -> member.getSimpleName() + "(...)")
                .collect(Collectors.joining(" or "))
            + (type.isRecord() ? " or a JSON object" : ""));
  }

  private static Stream<Class<?>> recordsOf(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(ValueText::recordsOf)
        : Stream.<Class<?>>of(type).filter(Class::isRecord);
  }

  private Object fields(Class<?> type, String brackets) {
    RecordFields fields = new RecordFields(type);
    within(
        brackets,
        () -> {
          String name =
              isAt('"') ? string() : take(WORD).orElseThrow(() -> expected("a field's name"));
          expect(':');
          fields.read(name, this::value);
        });
    return fields.toRecord();
  }

  private void within(String brackets, Runnable item) {
    expect(brackets.charAt(0));
    if (!isAt(brackets.charAt(1))) {
      do {
        item.run();
      } while (take(','));
    }
    expect(brackets.charAt(1));
  }

  private String string() {
    expect('"');
    StringBuilder string = new StringBuilder();
    while (at < text.length() && text.charAt(at) != '"') {
      char next = text.charAt(at++);
      string.append(next == '\\' ? escaped() : next);
    }
    expect('"');
    return string.toString();
  }

  private char escaped() {
    String code = take(ESCAPE).orElseThrow(() -> expected("one of JSON's escapes"));
    return code.length() > 1
        ? (char) HexFormat.fromHexDigits(code.substring(1))
        : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(code));
  }

  private void expect(char sign) {
    if (!take(sign)) {
      throw expected("'" + sign + "'");
    }
  }

  private boolean take(char sign) {
    boolean isThere = isAt(sign);
    at += isThere ? 1 : 0;
    return isThere;
  }

  private Optional<String> take(Pattern token) {
    Matcher found = token.matcher(text).region(at, text.length());
    if (!found.lookingAt()) {
      return Optional.empty();
    }
    at = found.end();
    return Optional.of(found.group());
  }

  private boolean isAt(char sign) {
    skipSpace();
    return at < text.length() && text.charAt(at) == sign;
  }

  private void skipSpace() {
    take(SPACE);
  }

  private BadValueException expected(String wanted) {
    return new BadValueException(
        wanted
            + " is due at "
            + (at < text.length() ? BadValueException.quoted(text.substring(at)) : "the end"));
  }
}
