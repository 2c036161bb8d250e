package dev.apus.checks;

import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.TreeMap;

/** The versions of the formats that the product stores, found by the names of their constants. */
final class Formats {
  /** Messages between nodes are not stored. */
  private static final String NOT_STORED = "WireFormat";

  private Formats() {}

  /** Each is known by the name of its source file. */
  static Map<String, Integer> current() throws IllegalAccessException {
    Map<String, Integer> versions = new TreeMap<>();
    for (JavaClass type : Product.CLASSES) {
      for (JavaField field : type.getFields()) {
        if (isVersion(field)) {
          Field constant = field.reflect();
          constant.setAccessible(true);
          versions.merge(
              type.reflect().getNestHost().getSimpleName(),
              constant.getInt(null),
              (one, other) -> {
                throw new AssertionError("Two formats are named as " + field.getFullName() + " is");
              });
        }
      }
    }
    versions.remove(NOT_STORED);
    return versions;
  }

  private static boolean isVersion(JavaField field) {
    return field.getName().matches("(.+_)?(FORMAT|VERSION)")
        && field.getModifiers().contains(STATIC)
        && field.getRawType().getName().matches("byte|short|int");
  }
}
