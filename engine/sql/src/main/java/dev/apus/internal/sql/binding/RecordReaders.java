package dev.apus.internal.sql.binding;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.shape.RecordField;
import dev.apus.internal.contracts.shape.Variants;
import dev.apus.internal.sql.code.ColumnReader;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.TableSchema;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The columns of an application's records. A component that SQL has no type for is left out. */
public final class RecordReaders {
  /** The name of the only column of what is no record. */
  private static final String ONLY_COLUMN = "item";

  private final Component root;
  private final List<TableSchema.Attribute> columns = new ArrayList<>();
  private final List<List<RecordField>> paths = new ArrayList<>();

  public RecordReaders(Codec<?> codec) {
    root = Component.of(codec);
    add(root, List.of(), root.isNullable());
  }

  public static boolean isRecord(Codec<?> codec) {
    return Component.of(codec).record() != null;
  }

  /** Empty unless the codec is that of a sealed interface with this member. */
  public static Optional<Codec<?>> codecOfMember(Codec<?> codec, Class<?> member) {
    List<?> members = codec instanceof Variants sealed ? sealed.members() : List.of();
    return members.stream()
        .<Codec<?>>map(Codecs::erased)
        .filter(each -> Component.of(each).type() == member)
        .findAny();
  }

  public List<TableSchema.Attribute> columns() {
    return List.copyOf(columns);
  }

  public ColumnReader reader(int column) {
    List<RecordField> path = paths.get(column);
    List<Component> steps = Lists.concat(List.of(root), Lists.map(path, Component::of));
    List<Object> recipe =
        List.of(
            columns.get(column),
            Lists.map(steps, step -> List.of(step.type(), step.isOptional(), step.isNullable())));
    Class<?> home = steps.get(Math.max(0, steps.size() - 2)).type();
    return (ColumnReader)
        Component.compiled(
            home.getClassLoader() == null ? RecordReaders.class : home,
            recipe,
            () -> handleOf(path));
  }

  private void add(Component value, List<RecordField> path, boolean isNullable) {
    if (value.record() != null) {
      for (RecordField field : value.fields()) {
        Component part = Component.of(field);
        add(part, Lists.append(path, field), isNullable || part.isNullable());
      }
      return;
    }
    JavaType.of(value.type())
        .ifPresent(
            type -> {
              List<String> names =
                  path.isEmpty() ? List.of(ONLY_COLUMN) : Lists.map(path, RecordField::name);
              columns.add(
                  new TableSchema.Attribute(names, type.type(), isNullable, type.isNarrow()));
              paths.add(path);
            });
  }

  private MethodHandle handleOf(List<RecordField> path) {
    Component value = root;
    List<MethodHandle> steps =
        new ArrayList<>(root.isOptional() ? List.of(ValueHandles.OR_NULL) : List.of());
    boolean isNullable = root.isNullable();
    for (RecordField field : path) {
      value = Component.of(field);
      isNullable |= value.isNullable();
      steps.add(field.accessor());
      if (value.isOptional()) {
        steps.add(ValueHandles.OR_NULL);
      }
    }
    Function<Object, Object> toSql = JavaType.of(value.type()).orElseThrow().toSql();
    if (toSql != null) {
      steps.add(value.type() == Instant.class ? ValueHandles.FROM_INSTANT : ValueHandles.of(toSql));
    }
    return steps.stream()
        .reduce(
            MethodHandles.identity(Object.class),
            isNullable ? ValueHandles::thenUnlessNull : ValueHandles::then);
  }
}
