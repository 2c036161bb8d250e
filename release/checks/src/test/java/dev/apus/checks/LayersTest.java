package dev.apus.checks;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The layers of the core, as docs/architecture.md describes them. */
class LayersTest {
  private static final String ROOT = "dev.apus";

  private static final Pattern CLOCKS_AND_THREADS =
      Pattern.compile(
          String.join(
              "|",
              "java.lang.System.(currentTimeMillis|nanoTime)",
              "java.time.\\w+.now|java.time.(Clock|InstantSource).*|java.util.(Date|Timer).*",
              "java.lang.Thread.*|java.lang.Object.(wait|notify|notifyAll)",
              "java.util.concurrent.(locks.*|\\w*Executor\\w+.*|ForkJoin.*|TimeUnit.sleep)",
              "java.util.concurrent.(Semaphore.*|CountDownLatch.*|\\w*BlockingQueue.*)",
              "java.util.concurrent.(\\w*Future|CompletionStage).(get|join|\\w+Async|\\w+Timeout)",
              "java.util.concurrent.ThreadLocalRandom.*|java.security.SecureRandom.*",
              "java.util.Random.*|java.lang.Math.random|java.util.UUID.randomUUID",
              "java.nio.file.Files.*"));

  /** From the lowest. */
  enum Layer {
    CONTRACTS,
    MODEL,
    EXECUTION,
    PROTOCOL,
    DRIVERS,
    FACADE;

    /** Empty for a class outside the core. */
    static Optional<Layer> of(JavaClass type) {
      String name = type.getPackageName();
      if (name.equals(ROOT)) {
        return Optional.of(isValueOrInterface(outermost(type)) ? CONTRACTS : FACADE);
      }
      if (name.matches("dev.apus.(codec|connector|function|state|time)")) {
        return Optional.of(CONTRACTS);
      }
      return name.equals("dev.apus.pekko")
          ? Optional.of(DRIVERS)
          : Stream.of(values()).filter(layer -> name.startsWith(layer.folder())).findAny();
    }

    private String folder() {
      return "dev.apus.internal." + name().toLowerCase(Locale.ROOT);
    }
  }

  @Test
  void everyInternalClassOfTheCoreIsInALayer() {
    noClasses()
        .that()
        .resideInAPackage("dev.apus.internal..")
        .and(are("in no layer", type -> Layer.of(type).isEmpty()))
        .should()
        .resideOutsideOfPackages("..persistence..", "..sharding..", "..simulation", "..sql..")
        .check(Product.CLASSES);
  }

  @ParameterizedTest
  @EnumSource(names = "FACADE", mode = EnumSource.Mode.EXCLUDE)
  void aLayerUsesOnlyThoseBelowIt(Layer layer) {
    noClasses()
        .that(are("in " + layer, type -> Layer.of(type).equals(Optional.of(layer))))
        .should()
        .dependOnClassesThat(areAbove(layer))
        .check(Product.CLASSES);
  }

  @Test
  void pipelinesAndStreamsOnlyBuildTheModel() {
    noClasses()
        .that()
        .resideInAPackage(ROOT)
        .and()
        .haveNameMatching(
            "dev.apus.(Pipeline|\\w*Streams?|Swift\\w+|Transform|Computation|\\w*Join|Aggregations|SinkStep|\\w*Table(Step)?)(\\$.*)?")
        .should()
        .dependOnClassesThat(
            areAbove(Layer.MODEL).and(JavaClass.Predicates.resideOutsideOfPackage(ROOT)))
        .check(Product.CLASSES);
  }

  @Test
  void noPackagesFormACycle() {
    SliceAssignment packages =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            // The root's classes cannot move, and count by their layers alone.
            return type.getPackageName().equals(ROOT)
                ? SliceIdentifier.ignore()
                : SliceIdentifier.of(type.getPackageName());
          }

          @Override
          public String getDescription() {
            return "packages";
          }
        };
    slices().assignedFrom(packages).should().beFreeOfCycles().check(Product.CLASSES);
  }

  @Test
  void belowTheDriversThereIsNoPekko() {
    DescribedPredicate<JavaClass> pekko =
        JavaClass.Predicates.resideInAPackage("org.apache.pekko..");
    DescribedPredicate<JavaClass> builtOnPekko =
        are(
            "built on Pekko",
            type ->
                type.getDirectDependenciesFromSelf().stream()
                    .anyMatch(use -> pekko.test(use.getTargetClass())));
    noClasses()
        .that(are("below the drivers", LayersTest::isBelowDrivers))
        .should()
        .dependOnClassesThat(pekko.or(builtOnPekko))
        .check(Product.CLASSES);
  }

  @Test
  void belowTheDriversThereIsNoClockOrThread() {
    assertThat(
            Product.CLASSES.stream()
                .filter(LayersTest::isBelowDrivers)
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(access -> CLOCKS_AND_THREADS.matcher(targetOf(access)).matches())
                .map(JavaAccess::getDescription))
        .isEmpty();
  }

  /** A class's nested classes, and what it inherits, are its own. */
  @Test
  void noClassSetsAnothersFields() {
    assertThat(
            Product.CLASSES.stream()
                .flatMap(type -> type.getFieldAccessesFromSelf().stream())
                .filter(access -> access.getAccessType() == JavaFieldAccess.AccessType.SET)
                .filter(
                    set -> !outermost(set.getOriginOwner()).equals(outermost(set.getTargetOwner())))
                .map(JavaAccess::getDescription))
        .isEmpty();
  }

  /** The console's {@code Table} was released before the core had tables, and so keeps its name. */
  @Test
  void noClassNameIsUsedTwice() {
    List<String> names =
        Product.CLASSES.stream()
            .filter(JavaClass::isTopLevelClass)
            .filter(type -> !type.getName().equals("dev.apus.console.Table"))
            .map(JavaClass::getSimpleName)
            .filter(name -> !name.equals("package-info"))
            .toList();
    assertThat(names).doesNotHaveDuplicates();
  }

  /** Those of the public API cannot be renamed. */
  @Test
  void noInternalNestedClassHasTheNameOfATopLevelOne() {
    Set<String> topLevel =
        Product.CLASSES.stream()
            .filter(JavaClass::isTopLevelClass)
            .map(JavaClass::getSimpleName)
            .collect(Collectors.toSet());
    assertThat(
            Product.CLASSES.stream()
                .filter(type -> type.isMemberClass() && type.getName().contains(".internal."))
                .filter(type -> topLevel.contains(type.getSimpleName()))
                .map(JavaClass::getName))
        .isEmpty();
  }

  private static boolean isBelowDrivers(JavaClass type) {
    return Layer.of(type).filter(layer -> layer.compareTo(Layer.DRIVERS) < 0).isPresent();
  }

  private static boolean isValueOrInterface(JavaClass type) {
    return type.isInterface()
        || type.isRecord()
        || type.getSimpleName().endsWith("Exception")
        || type.getSimpleName().matches("Settings|Backups|\\w+Options");
  }

  private static JavaClass outermost(JavaClass type) {
    JavaClass element = type.getBaseComponentType();
    return element.getEnclosingClass().map(LayersTest::outermost).orElse(element);
  }

  private static String targetOf(JavaAccess<?> access) {
    return access.getTargetOwner().getName() + "." + access.getName();
  }

  private static DescribedPredicate<JavaClass> areAbove(Layer layer) {
    return are(
        "above " + layer,
        type -> Layer.of(type).filter(own -> own.compareTo(layer) > 0).isPresent());
  }

  private static DescribedPredicate<JavaClass> are(String what, Predicate<JavaClass> test) {
    return DescribedPredicate.describe("are " + what, test);
  }
}
