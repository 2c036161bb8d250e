package dev.apus.internal.contracts.schema;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.shape.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Turns the bytes of one shape into those of another. It needs no classes, so it reaches through
 * every codec that has a schema, however the values are wrapped in Java.
 *
 * @param keepsBytes whether the output is always the input, so that the rewrite can be left out
 * @param action reads one value and writes it; an opaque value must have its length before it
 */
record Rewrite(boolean keepsBytes, BiConsumer<Decoder, Encoder> action) {
  /**
   * Plans a rewrite.
   *
   * @throws CodecException if some value of the first shape has no form in the second
   */
  static Rewrite between(Shape from, Shape to) {
    String root = "value";
    if (to instanceof Shape.Struct struct) {
      root = struct.name();
    } else if (to instanceof Shape.Union union) {
      root = union.name();
    }
    return plan(from, to, root);
  }

  void apply(Decoder in, Encoder out) {
    action.accept(in, out);
  }

  /** Reads one value, and returns a decoder of its new form. */
  Decoder rewritten(Decoder in) {
    Encoder out = new Encoder();
    apply(in, out);
    return new Decoder(out.array(), 0, out.size());
  }

  private static Rewrite plan(Shape from, Shape to, String path) {
    if (from instanceof Shape.Scalar scalar && from.equals(to)) {
      return copying(Codecs.of(scalar));
    } else if (from instanceof Shape.Opaque && from.equals(to)) {
      return copying(Codec.BYTES);
    } else if (from instanceof Shape.OptionalOf a && to instanceof Shape.OptionalOf b) {
      return optional(plan(a.element(), b.element(), path));
    } else if (from instanceof Shape.ListOf a && to instanceof Shape.ListOf b) {
      return repeated(plan(a.element(), b.element(), path + "[]"));
    } else if (from instanceof Shape.SetOf a && to instanceof Shape.SetOf b) {
      return repeated(plan(a.element(), b.element(), path + "[]"));
    } else if (from instanceof Shape.MapOf a && to instanceof Shape.MapOf b) {
      return repeated(
          pair(
              plan(a.key(), b.key(), path + "[key]"),
              plan(a.value(), b.value(), path + "[value]")));
    } else if (from instanceof Shape.Enumeration a && to instanceof Shape.Enumeration b) {
      return enumeration(a, b, path);
    } else if (from instanceof Shape.Union a && to instanceof Shape.Union b) {
      return union(a, b, path);
    } else if (from instanceof Shape.Struct a && to instanceof Shape.Struct b) {
      return struct(a, b, path);
    }
    throw new CodecException("%s cannot change from %s to %s".formatted(path, from, to));
  }

  private static <T> Rewrite copying(Codec<T> codec) {
    return new Rewrite(true, (in, out) -> codec.encode(codec.decode(in), out));
  }

  private static Rewrite optional(Rewrite element) {
    return new Rewrite(
        element.keepsBytes,
        (in, out) -> {
          boolean present = in.readBoolean();
          out.writeBoolean(present);
          if (present) {
            element.apply(in, out);
          }
        });
  }

  private static Rewrite repeated(Rewrite element) {
    return new Rewrite(
        element.keepsBytes,
        (in, out) -> {
          int count = in.readCount();
          out.writeCount(count);
          for (int i = 0; i < count; i++) {
            element.apply(in, out);
          }
        });
  }

  private static Rewrite pair(Rewrite key, Rewrite value) {
    return new Rewrite(key.keepsBytes && value.keepsBytes, key.action.andThen(value.action));
  }

  private static Rewrite enumeration(Shape.Enumeration from, Shape.Enumeration to, String path) {
    for (String constant : from.constants()) {
      if (!to.constants().contains(constant)) {
        throw lost(constant, from, to, path);
      }
    }
    return copying(Codec.STRING);
  }

  private static Rewrite union(Shape.Union from, Shape.Union to, String path) {
    Map<String, Rewrite> members = new HashMap<>();
    for (Shape.Struct member : from.members()) {
      Shape.Struct target = to.member(member.name());
      if (target == null) {
        throw lost(member.name(), from, to, path);
      }
      members.put(member.name(), struct(member, target, path + "." + member.name()));
    }
    return new Rewrite(
        members.values().stream().allMatch(Rewrite::keepsBytes),
        (in, out) -> {
          String tag = in.readString();
          Rewrite member = members.get(tag);
          if (member == null) {
            throw Damage.at(in, from.name() + " has no member " + tag);
          }
          out.writeString(tag);
          member.apply(in, out);
        });
  }

  private static Rewrite struct(Shape.Struct from, Shape.Struct to, String path) {
    boolean keepsBytes = from.fields().size() == to.fields().size();
    List<Rewrite> inputs = new ArrayList<>();
    for (Shape.Field field : from.fields()) {
      int target = to.indexOf(field.name());
      // A dropped field must still be read, to find the next.
      Shape wanted = target < 0 ? field.shape() : to.fields().get(target).shape();
      Rewrite input = plan(field.shape(), wanted, path + "." + field.name());
      keepsBytes &= input.keepsBytes && target == inputs.size();
      inputs.add(input);
    }
    List<Emitter> outputs = to.fields().stream().map(field -> output(field, from, path)).toList();
    return new Rewrite(keepsBytes, (in, out) -> rearrange(inputs, outputs, in, out));
  }

  /** Writes one field of the new record, given the old fields and where each of them starts. */
  private interface Emitter {
    void write(byte[] fields, int[] starts, Encoder out);
  }

  private static Emitter output(Shape.Field field, Shape.Struct from, String path) {
    int source = from.indexOf(field.name());
    if (source >= 0) {
      return (fields, starts, out) ->
          out.writeRaw(fields, starts[source], starts[source + 1] - starts[source]);
    }
    byte[] fallback = field.whenMissing();
    if (fallback == null) {
      throw new CodecException(
          "%s.%s (%s) is missing from %s. Give it a default with withDefault(\"%s\", value), or make it optional."
              .formatted(path, field.name(), field.shape(), from, field.name()));
    }
    return (fields, starts, out) -> out.writeRaw(fallback, 0, fallback.length);
  }

  private static void rearrange(
      List<Rewrite> inputs, List<Emitter> outputs, Decoder in, Encoder out) {
    // A record without fields is one zero byte.
    if (inputs.isEmpty() && in.readByte() != 0) {
      throw Damage.at(in, "an empty record is not a zero byte");
    }
    if (outputs.isEmpty()) {
      out.writeByte(0);
    }
    Encoder fields = new Encoder();
    int[] starts = new int[inputs.size() + 1];
    for (int i = 0; i < inputs.size(); i++) {
      inputs.get(i).apply(in, fields);
      starts[i + 1] = fields.size();
    }
    for (Emitter output : outputs) {
      output.write(fields.array(), starts, out);
    }
  }

  private static CodecException lost(String member, Shape from, Shape to, String path) {
    return new CodecException(
        "%s cannot change from %s to %s, which lacks %s".formatted(path, from, to, member));
  }
}
