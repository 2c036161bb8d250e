package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.contracts.util.NoInline;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Loop} as a {@link Templates copy} for one piece of users' code and the layout of
 * the records. The JIT compiler can then make one piece of the three, in which a flat value need
 * never be an object.
 */
public final class Loops {
  private final Class<? extends Loop> template;
  private final Class<?> callee;
  private final Object[] arguments;
  private @Nullable FlatLayout layout;
  private @Nullable Loop loop;

  /** The arguments are those of the template's constructor. */
  public Loops(Class<? extends Loop> template, Object callee, Object... arguments) {
    this.template = template;
    this.callee = callee.getClass();
    this.arguments = arguments;
  }

  /** Passes on whatever the loop throws, which is a checked exception only if its callee's is. */
  public void run(RecordColumns records, int from, int to) {
    FlatLayout wanted = records.layout();
    if (loop == null || !Objects.equals(wanted, layout)) {
      layout = wanted;
      loop = (Loop) Templates.specialise(template, wanted, callee, arguments);
    }
    Loop current = loop;
    NoInline.run(() -> current.run(records, from, to));
  }
}
