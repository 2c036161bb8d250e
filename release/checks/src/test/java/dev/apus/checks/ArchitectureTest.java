package dev.apus.checks;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may know whom. */
class ArchitectureTest {
  private static final String[] THE_CORE = {
    "dev.apus",
    "dev.apus.codec",
    "dev.apus.connector",
    "dev.apus.function",
    "dev.apus.pekko",
    "dev.apus.sql",
    "dev.apus.state",
    "dev.apus.time",
    "dev.apus.internal.."
  };
  private static final String[] ON_THE_API = {
    "dev.apus.codecs..",
    "dev.apus.console..",
    "dev.apus.dashboard..",
    "dev.apus.files..",
    "dev.apus.jdbc..",
    "dev.apus.kafka..",
    "dev.apus.metrics..",
    "dev.apus.samples..",
    "dev.apus.sqlconsole..",
    "dev.apus.spring.."
  };
  private static final String[] FOR_TESTS = {
    "dev.apus.internal.simulation", "dev.apus.spring.test", "dev.apus.testkit"
  };
  private static final String[] HIDDEN = {"dev.apus.internal..", "org.apache.pekko..", "scala.."};

  @Test
  void noPackageEscapesTheseRules() {
    noClasses()
        .that()
        .resideOutsideOfPackages(THE_CORE)
        .and()
        .resideOutsideOfPackages(FOR_TESTS)
        .should()
        .resideOutsideOfPackages(ON_THE_API)
        .check(Product.CLASSES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dev.apus.internal.persistence..", "dev.apus.internal.sharding.."})
  void theFoundationsKnowNoOtherModule(String module) {
    noClasses()
        .that()
        .resideInAPackage(module)
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("dev.apus..")
                .and(JavaClass.Predicates.resideOutsideOfPackage(module)))
        .check(Product.CLASSES);
  }

  /** One at a time, since a rule fails if it finds no class to apply to. */
  @ParameterizedTest
  @FieldSource("ON_THE_API")
  void theModulesAroundTheCoreUseThePublicApiAlone(String module) {
    noClasses()
        .that()
        .resideInAPackage(module)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(HIDDEN)
        .check(Product.CLASSES);
  }

  @Test
  void theSimulatorAndTheTestkitNeedNoActors() {
    noClasses()
        .that()
        .resideInAnyPackage(FOR_TESTS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.pekko..",
            "dev.apus.internal.drivers.actor..",
            "dev.apus.internal.drivers.node..")
        .check(Product.CLASSES);
  }

  @Test
  void nothingThatRunsJobsUsesTheSimulatorOrTheTestkit() {
    noClasses()
        .that()
        .resideOutsideOfPackages(FOR_TESTS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(FOR_TESTS)
        .check(Product.CLASSES);
  }

  @Test
  void thePublicApiShowsNoHiddenType() {
    List<JavaClass> api = Product.CLASSES.stream().filter(ArchitectureTest::isApi).toList();
    List<String> leaks = new ArrayList<>();
    for (JavaClass type : api) {
      Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
          .flatMap(parent -> parent.getAllInvolvedRawTypes().stream())
          .filter(parent -> isHiddenFrom(type.getName(), parent))
          .forEach(parent -> leaks.add(type.getName() + " extends " + parent.getName()));
      for (JavaMember member : type.getAllMembers()) {
        if (isVisible(member) && member.getOwner().getName().startsWith("dev.apus.")) {
          member.getAllInvolvedRawTypes().stream()
              .filter(shown -> isHiddenFrom(member.getFullName(), shown))
              .forEach(shown -> leaks.add(member.getFullName() + " shows " + shown.getName()));
        }
      }
    }

    assertThat(api).isNotEmpty();
    assertThat(leaks).isEmpty();
  }

  private static boolean isApi(JavaClass type) {
    return !type.getName().startsWith("dev.apus.internal.")
        && isVisible(type)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  private static boolean isVisible(HasModifiers part) {
    Set<JavaModifier> modifiers = part.getModifiers();
    return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
  }

  /** Pekko's own types may show only where an application joins its actors to Apus. */
  private static boolean isHiddenFrom(String place, JavaClass shown) {
    boolean joinsPekko =
        place.startsWith("dev.apus.pekko.") || place.startsWith("dev.apus.Engine.in(");
    return JavaClass.Predicates.resideInAnyPackage(HIDDEN).test(shown)
        && !(joinsPekko && shown.getName().startsWith("org.apache.pekko."));
  }
}
