package dev.apus.internal.sql.code;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.layout.FlatPart;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The tuples of one layout, and their codec. It shows the engine their fields, so that they travel
 * and are stored flat, as records do.
 */
public final class TupleClass implements Codec<Tuple>, FlatPart.HasPart {
  private static final Map<String, Tuple> PROTOTYPES = new ConcurrentHashMap<>();
  private static final Map<RowLayout, TupleClass> KNOWN = new ConcurrentHashMap<>();

  private final RowLayout layout;
  private final Tuple prototype;
  private final Schema schema;
  private final @Nullable FlatPart part;

  private TupleClass(RowLayout layout) {
    this.layout = layout;
    TupleSource source = TupleSource.of(layout.slots());
    prototype = PROTOTYPES.computeIfAbsent(source.name(), unused -> compile(source));
    List<Shape.Field> shapes = new ArrayList<>();
    for (Slot slot : layout.slots()) {
      Shape shape = Codecs.shapeOf(Codec.of(slot.type().storage()));
      shapes.add(
          new Shape.Field(
              "c" + shapes.size(), slot.isNullable() ? new Shape.OptionalOf(shape) : shape, null));
    }
    if (layout.isWeighted()) {
      shapes.add(new Shape.Field("weight", Shape.Scalar.LONG, null));
    }
    schema = Codecs.schemaOf(new Shape.Struct("Row", shapes));
    boolean hasDecimals = layout.slots().stream().anyMatch(slot -> slot.type() == SqlType.DECIMAL);
    part =
        hasDecimals || source.fields().size() > TupleSource.MAX_FLAT_FIELDS ? null : partOf(source);
  }

  public static TupleClass of(RowLayout layout) {
    return KNOWN.computeIfAbsent(layout, TupleClass::new);
  }

  /** A tuple of values as their types hold them, with the weight 1. */
  public Tuple create(@Nullable Object... values) {
    Tuple row = prototype.blank();
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }

  public @Nullable Object[] valuesOf(Tuple row) {
    @Nullable Object[] values = new Object[layout.size()];
    Arrays.setAll(values, row::get);
    return values;
  }

  /** The tuple whose columns are all null, or zero where they cannot be. */
  public Tuple zero() {
    return create(
        layout.slots().stream()
            .map(slot -> slot.isNullable() ? null : slot.type().parse("0"))
            .toArray());
  }

  public Tuple withWeight(Tuple row, long weight) {
    Tuple copy = create(valuesOf(row));
    copy.addWeight(weight - 1);
    return copy;
  }

  @Override
  public void encode(Tuple row, Encoder out) {
    row.write(out);
    if (layout.isWeighted()) {
      out.writeLong(row.weight);
    }
  }

  @Override
  public Tuple decode(Decoder in) {
    Tuple row = prototype.blank();
    row.read(in);
    if (layout.isWeighted()) {
      row.addWeight(in.readLong() - 1);
    }
    return row;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  @Override
  public @Nullable FlatPart part() {
    return part;
  }

  /** Of type {@code (Tuple) value}. The value is a primitive if it can be. */
  public MethodHandle getter(int column) {
    try {
      MethodHandles.Lookup lookup = MethodHandles.publicLookup();
      MethodHandle getter =
          TupleSource.hasNullFlag(layout.slot(column))
              ? MethodHandles.insertArguments(
                  lookup.unreflect(prototype.getClass().getMethod("get", int.class)), 1, column)
              : lookup.unreflectGetter(prototype.getClass().getField("c" + column));
      return getter.asType(getter.type().changeParameterType(0, Tuple.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(className(), e);
    }
  }

  String className() {
    return prototype.getClass().getName();
  }

  private static Tuple compile(TupleSource source) {
    try {
      return (Tuple)
          Janino.compileShared(source.name(), source.code()).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(source.name(), e);
    }
  }

  private FlatPart partOf(TupleSource source) {
    Class<?> type = prototype.getClass();
    List<MethodHandle> getters = new ArrayList<>();
    List<FlatPart> parts = new ArrayList<>();
    try {
      for (String name : Lists.append(source.fields(), "weight")) {
        MethodHandle getter = MethodHandles.publicLookup().unreflectGetter(type.getField(name));
        Class<?> held = getter.type().returnType();
        getters.add(getter);
        if (held.isPrimitive()) {
          parts.add(new FlatPart.Word(held));
        } else if (layout.slot(Integer.parseInt(name.substring(1))).isNullable()) {
          parts.add(new FlatPart.Maybe(new FlatPart.TextPart(), /* isOptional= */ false));
        } else {
          parts.add(new FlatPart.TextPart());
        }
      }
      List<Class<?>> fields = Lists.map(getters, getter -> getter.type().returnType());
      MethodHandle factory =
          MethodHandles.publicLookup()
              .unreflect(type.getMethod("of", fields.toArray(Class<?>[]::new)));
      int weight = parts.size() - 1;
      return layout.isWeighted()
          ? new FlatPart.Composite(type, parts, getters, factory)
          : new FlatPart.Composite(
              type,
              parts.subList(0, weight),
              getters,
              MethodHandles.insertArguments(factory, weight, 1L));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type.getName(), e);
    }
  }
}
