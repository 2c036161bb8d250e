package dev.apus.internal.contracts.layout;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.shape.Variants;
import dev.apus.internal.contracts.util.Unchecked;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks at values that need no hash, without encoding them. They are made of text and flat parts,
 * or are the members of a sealed interface that are.
 */
public final class ValueCheck {
  private static final ByPart<Map<List<FlatPart>, ValueCheck>> KNOWN =
      new ByPart<>(first -> new ConcurrentHashMap<>());

  private final Predicate<Object> nullCheck;
  private final MethodHandle parts;

  private ValueCheck(List<FlatPart> members) {
    MethodHandle checker = byType(members, FlatPart::checker, methodType(void.class, Object.class));
    nullCheck = Unchecked.cast(Templates.withConstant(CompiledNullCheck.class, checker));
    parts =
        byType(members, FlatPart::hasher, methodType(void.class, ValueHasher.class, Object.class));
  }

  /** Returns null if only the codec knows the parts of its values. */
  public static @Nullable ValueCheck of(Codec<?> codec) {
    List<FlatPart> members = new ArrayList<>();
    for (Object member : codec instanceof Variants sealed ? sealed.members() : List.of(codec)) {
      FlatPart part = FlatPart.of(Codecs.erased(member), Object.class);
      if (part == null) {
        return null;
      }
      members.add(part);
    }
    return KNOWN.get(members.get(0)).computeIfAbsent(members, ValueCheck::new);
  }

  /** Whether a value has no null where it must not. That reads none of its text. */
  public boolean isEncodable(Object value) {
    return nullCheck.test(value);
  }

  /** One that only tells whether values can be encoded, and how large they are. */
  public ValueHasher newMeasurer() {
    return new ValueHasher(parts, /* onlyChecks= */ true);
  }

  /** Calls the handle of the member whose type the last argument has. */
  private static MethodHandle byType(
      List<FlatPart> members, Function<FlatPart, MethodHandle> handleOf, MethodType type) {
    MethodHandle all = handleOf.apply(members.get(0)).asType(type);
    for (FlatPart member : members.subList(1, members.size())) {
      MethodHandle isMember =
          MethodHandles.dropArguments(
              Scalars.method(Class.class, "isInstance", Object.class).bindTo(member.type()),
              0,
              type.parameterList().subList(0, type.parameterCount() - 1));
      all = MethodHandles.guardWithTest(isMember, handleOf.apply(member).asType(type), all);
    }
    return all;
  }
}
