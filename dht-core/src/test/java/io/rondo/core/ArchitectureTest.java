package io.rondo.core;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.rondo.core";

  /** Each may use only those before it. The root package, node and sim assemble them. */
  private static final List<String> LAYERS =
      List.of(
          "error",
          "async",
          "runtime",
          "identity",
          "transport",
          "ring",
          "routing",
          "store",
          "overlay",
          "datagram",
          "token",
          "coordination",
          "agreement");

  private static final Pattern MACHINE_TYPES =
      Pattern.compile(
          String.join(
              "|",
              "java\\.net\\..*Socket.*",
              "java\\.nio\\.channels\\..*",
              "javax\\.net\\..*",
              "io\\.netty\\.(channel|bootstrap|util\\.concurrent)\\..*",
              "io\\.rondo\\.core\\.transport\\.netty\\..*",
              "java\\.lang\\.Thread",
              "java\\.util\\.Timer",
              "java\\.util\\.concurrent\\.(Executors|.*PoolExecutor|ForkJoinPool|locks\\..*)",
              "java\\.util\\.concurrent\\.ThreadLocalRandom",
              "java\\.security\\.SecureRandom",
              "java\\.time\\.(Clock|InstantSource)",
              "com\\.google\\.common\\.base\\.Stopwatch"));

  private static final Pattern MACHINE_CALLS =
      Pattern.compile(
          String.join(
              "|",
              "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)\\(\\)",
              "java\\.time\\..*\\.now\\(.*",
              "java\\.net\\.InetAddress\\.get(All)?ByName.*",
              "java\\.lang\\.Math\\.random\\(\\)",
              "java\\.util\\.(Random|SplittableRandom|Date)\\.<init>\\(\\)",
              "java\\.util\\.UUID\\.randomUUID\\(\\)",
              "java\\.util\\.Collections\\.shuffle\\(java\\.util\\.List\\)",
              ".*\\.(Secret|Identity)\\.generate\\(\\)",
              ".*\\.parallel(Stream)?\\(\\)",
              ".*\\.CompletableFuture\\.(orTimeout|completeOnTimeout|delayedExecutor)\\(.*",
              ".*\\.CompletableFuture\\.\\w+Async\\((?!.*Executor).*"));

  private static final JavaClasses CLASSES = new ClassFileImporter().importPath(mainClasses());

  private static Path mainClasses() {
    try {
      return Path.of(Node.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static DescribedPredicate<JavaClass> in(List<String> layers) {
    return resideInAnyPackage(
        layers.stream().map(layer -> ROOT + "." + layer + "..").toArray(String[]::new));
  }

  @Test
  void layersUseOnlyThoseBelow() {
    for (int i = 0; i < LAYERS.size(); i++) {
      noClasses()
          .that(in(List.of(LAYERS.get(i))))
          .should()
          .dependOnClassesThat(
              resideInAnyPackage(ROOT + "..")
                  .and(DescribedPredicate.not(in(LAYERS.subList(0, i + 1)))))
          .check(CLASSES);
    }
  }

  @Test
  void everyPackageHasItsPlace() {
    noClasses()
        .that(DescribedPredicate.not(in(LAYERS).or(in(List.of("node", "sim")))))
        .should()
        .resideOutsideOfPackages(ROOT, "")
        .check(CLASSES);
  }

  @Test
  void nothingNeedsTheSimulator() {
    noClasses()
        .that(DescribedPredicate.not(in(List.of("sim"))))
        .should()
        .dependOnClassesThat(in(List.of("sim")))
        .check(CLASSES);
  }

  @Test
  void protocolsOwnNoSocketThreadClockOrRandomSource() {
    noClasses()
        .that(in(LAYERS).and(DescribedPredicate.not(in(List.of("identity", "transport.netty")))))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(MACHINE_TYPES.pattern())
        .orShould()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "it reads the machine's clock or randomness, or uses its threads",
                (JavaAccess<?> access) ->
                    MACHINE_CALLS.matcher(access.getTarget().getFullName()).matches()))
        .check(CLASSES);
  }

  @Test
  void exportedSignaturesNameNoLibraryAndNothingInternal() {
    List<String> exported =
        ModuleFinder.of(mainClasses()).find(ROOT).orElseThrow().descriptor().exports().stream()
            .map(ModuleDescriptor.Exports::source)
            .toList();
    List<JavaClass> api =
        CLASSES.stream()
            .filter(type -> exported.contains(type.getPackageName()) && isVisible(type))
            .toList();
    assertThat(api).contains(CLASSES.get(Node.class));
    for (JavaClass type : api) {
      assertThat(signatureOf(type).flatMap(used -> used.getAllInvolvedRawTypes().stream()))
          .as("the types in the signatures of %s", type.getName())
          .allMatch(
              used ->
                  used.isPrimitive()
                      || used.getPackageName().matches("javax?\\..*")
                      || exported.contains(used.getPackageName()));
    }
  }

  private static Stream<JavaType> signatureOf(JavaClass type) {
    List<JavaType> types = new ArrayList<>(type.getInterfaces());
    types.addAll(type.getTypeParameters());
    type.getSuperclass().ifPresent(types::add);
    type.getFields().stream()
        .filter(ArchitectureTest::isVisible)
        .forEach(field -> types.add(field.getType()));
    type.getCodeUnits().stream()
        .filter(ArchitectureTest::isVisible)
        .forEach(
            unit -> {
              types.add(unit.getReturnType());
              types.addAll(unit.getParameterTypes());
              types.addAll(unit.getExceptionTypes());
            });
    return types.stream();
  }

  private static boolean isVisible(HasModifiers part) {
    return part.getModifiers().contains(JavaModifier.PUBLIC)
        || part.getModifiers().contains(JavaModifier.PROTECTED);
  }
}
