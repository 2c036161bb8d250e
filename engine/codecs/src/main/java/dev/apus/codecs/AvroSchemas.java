package dev.apus.codecs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.codec.CodecException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.Incompatibility;
import org.apache.avro.SchemaNormalization;

/**
 * Identifies and compares schemas. Avro leaves logical types out of both, and so would read
 * milliseconds as microseconds, or a decimal at another scale.
 */
final class AvroSchemas {
  private AvroSchemas() {}

  static long fingerprint(Schema schema) {
    StringBuilder form = new StringBuilder(SchemaNormalization.toParsingForm(schema));
    appendMeanings(schema, form, new HashSet<>());
    return SchemaNormalization.fingerprint64(form.toString().getBytes(UTF_8));
  }

  static void requireReadable(Schema old, Schema current) {
    List<Incompatibility> problems = problems(old, current);
    if (!problems.isEmpty()) {
      Incompatibility first = problems.get(0);
      throw unreadable(
          current.getFullName(),
          first.getType() + " at " + first.getLocation() + " (" + first.getMessage() + ")");
    }
    requireSameMeanings(old, current, current.getFullName(), new HashSet<>());
  }

  private static List<Incompatibility> problems(Schema old, Schema current) {
    return SchemaCompatibility.checkReaderWriterCompatibility(current, old)
        .getResult()
        .getIncompatibilities();
  }

  private static void appendMeanings(Schema schema, StringBuilder form, Set<String> seen) {
    form.append(';').append(meaning(schema));
    switch (schema.getType()) {
      case RECORD -> {
        if (seen.add(schema.getFullName())) {
          schema.getFields().forEach(field -> appendMeanings(field.schema(), form, seen));
        }
      }
      case UNION -> schema.getTypes().forEach(branch -> appendMeanings(branch, form, seen));
      case ARRAY -> appendMeanings(schema.getElementType(), form, seen);
      case MAP -> appendMeanings(schema.getValueType(), form, seen);
      default -> {}
    }
  }

  private static void requireSameMeanings(
      Schema old, Schema current, String path, Set<List<String>> seen) {
    if (old.isUnion()) {
      old.getTypes().forEach(branch -> requireSameMeanings(branch, current, path, seen));
    } else if (current.isUnion()) {
      // Avro takes a branch of the same type if there is one, and promotes otherwise.
      List<Schema> fitting =
          current.getTypes().stream().filter(branch -> problems(old, branch).isEmpty()).toList();
      fitting.stream()
          .filter(branch -> branch.getFullName().equals(old.getFullName()))
          .findFirst()
          .or(() -> fitting.stream().findFirst())
          .ifPresent(branch -> requireSameMeanings(old, branch, path, seen));
    } else if (!meaning(old).equals(meaning(current))) {
      throw unreadable(path, "the logical type changes from " + old + " to " + current);
    } else if (old.getType() == Schema.Type.ARRAY) {
      requireSameMeanings(old.getElementType(), current.getElementType(), path, seen);
    } else if (old.getType() == Schema.Type.MAP) {
      requireSameMeanings(old.getValueType(), current.getValueType(), path, seen);
    } else if (old.getType() == Schema.Type.RECORD
        && seen.add(List.of(old.getFullName(), current.getFullName()))) {
      for (Schema.Field field : current.getFields()) {
        Schema.Field source = SchemaCompatibility.lookupWriterField(old, field);
        if (source != null) {
          requireSameMeanings(source.schema(), field.schema(), path + "." + field.name(), seen);
        }
      }
    }
  }

  private static String meaning(Schema schema) {
    String logical = Objects.toString(schema.getProp("logicalType"), "");
    return logical.equals("decimal")
        ? logical + Objects.toString(schema.getObjectProp("scale"), "0")
        : logical;
  }

  private static CodecException unreadable(String where, String problem) {
    return new CodecException(
        "Cannot read an earlier Avro schema as "
            + where
            + ": "
            + problem
            + ". Keep the types of old fields, and give new fields a default.");
  }
}
