package dev.sieve;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.AndFullName.Predicates.fullNameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.sieve.internal.Internal;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The directions in which modules and packages may depend on each other. */
class ArchitectureTest {
    private static final Set<String> ABOVE_CORE =
            Set.of("policy", "monitor", "vault", "stores", "http", "client", "server", "sim", "cli");
    private static final String SOCKETS =
            "java\\.net\\.(?!InetSocketAddress$).*|javax\\.net\\..*|io\\.netty\\.(channel|handler|bootstrap)\\..*";
    private static final String FILES =
            "java\\.nio\\.file\\.Files|java\\.nio\\.channels\\..*(File|Socket)Channel|java\\.io\\.(File.*|RandomAccessFile)";
    /** Atomics, concurrent collections and an executor that is handed in neither start a thread nor wait for one. */
    private static final String THREADS =
            "java\\.lang\\.Thread|java\\.util\\.Timer|.*\\.os\\.Workers|java\\.util\\.concurrent\\.(?!(TimeUnit|Executor|Callable)$|atomic\\.|Concurrent|CopyOnWrite).*";

    private static final String CLOCK_OR_WAIT =
            "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)\\(.*|java\\.time\\.\\w+\\.(now|system\\w*)\\(.*|.*\\.(wait|sleep)\\(.*";
    private static final List<String> LAYERS = List.of("protocol", "mark", "split", "transport", "store", "transfer");

    private static JavaClasses product;

    @BeforeAll
    static void read() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.sieve");
    }

    @AfterAll
    static void forget() {
        product = null; // Every later leak check would have to trace it.
    }

    @Test
    void modulesUseLittleButTheCoreAndTheCommandUsesThemAll() {
        Set<String> uses = new TreeSet<>();
        for (JavaClass origin : product) {
            for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (target.getName().startsWith("dev.sieve.")
                        && !moduleOf(origin).equals(moduleOf(target))) {
                    uses.add(moduleOf(origin) + " > " + moduleOf(target));
                }
            }
        }
        assertThat(uses)
                .contains("client > core", "server > core", "sim > core", "cli > client", "cli > server")
                .allMatch(use -> use.startsWith("cli > ")
                        || use.endsWith(" > core")
                        || use.equals("monitor > policy")
                        || use.equals("server > http")
                        || use.equals("http > vault"));
    }

    @Test
    void onlyOneModuleSpeaksHttp() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sieve.http..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty.handler.codec.http..", "com.sun.net.httpserver..", "java.net.http..")
                .check(product);
    }

    /** The vault is an optional dependency of sieve-http, so a program that uses sieve-server may not have it. */
    @Test
    void metricsNeedNoVault() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sieve.server..", "..http.internal.server")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sieve.vault..", "..http.internal.player", "..http.internal.edge")
                .check(product);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getName().startsWith("dev.sieve.")
                                ? SliceIdentifier.of(type.getPackageName())
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "packages";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(product);
    }

    @ParameterizedTest
    @CsvSource({
        "protocol, ''",
        "mark, ''",
        "split, ''",
        "transport, protocol",
        "store, ''",
        "transfer, protocol mark split transport store"
    })
    void eachLayerOfTheCoreUsesOnlyThoseThatItMay(String layer, String allowed) {
        List<String> usable = List.of((layer + " " + allowed).split(" "));
        String[] others = LAYERS.stream()
                .filter(other -> !usable.contains(other))
                .map(other -> "dev.sieve.internal." + other + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("dev.sieve.internal." + layer + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(product);
    }

    /** Every layer may use these, so they must not lead from one layer to another. */
    @Test
    void theCoresUtilitiesUseNoLayer() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sieve.internal.(os|text|filter|meta)")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sieve.internal.(" + String.join("|", LAYERS) + ")..")
                .check(product);
    }

    /** This is what lets a simulation drive a session. */
    @Test
    void onlyTheSessionDriverHasThreadsAndAClock() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.protocol", "..internal.transfer")
                .and()
                .doNotHaveSimpleName("SessionDriver")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(THREADS)
                .orShould()
                .accessTargetWhere(target(fullNameMatching(CLOCK_OR_WAIT)))
                .check(product);
    }

    @Test
    void protocolLogicTouchesNoSocketAndNoFile() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..internal.protocol",
                        "..internal.split",
                        "..internal.transfer",
                        "..internal.mark",
                        "dev.sieve.batch")
                // It spills to a temporary file, which is what bounds its memory.
                .and()
                .doNotHaveSimpleName("IntSpool")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(SOCKETS + "|" + FILES)
                .check(product);
    }

    @Test
    void theSplitsAndTheBatchRulesHaveNoThreads() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.split", "dev.sieve.batch")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.Thread|java\\.util\\.concurrent\\.(?!TimeUnit).*")
                .check(product);
    }

    @Test
    void onlyTheTransportAndTheTwoEndsKnowOfNettysChannels() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "..internal.transport", "dev.sieve.client", "dev.sieve.server..", "..http.internal.server")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.netty.channel..", "io.netty.bootstrap..")
                .check(product);
    }

    @Test
    void librariesNeitherPrintNorExit() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sieve.cli..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(product);
    }

    /** Each of these is a promise for good, so adding one should be a decision. */
    @Test
    void thePublicTypesAreThese() {
        assertThat(product.stream()
                        .filter(type ->
                                type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(type -> !type.getName().matches(".*\\.(internal|cli)\\..*"))
                        .filter(type -> !type.isAnnotatedWith(Internal.class))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("""
                        Delta FileResult OnExists SieveException Split TransferListener TransferReport
                        BatchRule Marking SievedDocument Authority Credentials Policy
                        SieveClient ClientBuilder RemoteEntry Selection Watcher WatcherBuilder WatchListener
                        SieveServer ServerBuilder ServerListener AuditLog Metrics ReceiveHook
                        Advice Arrivals Estimate Experiment Measure Report Result Service Trace""".split("\\s+", -1));
    }

    private static String moduleOf(JavaClass type) {
        String top = type.getName().split("\\.", -1)[2];
        return ABOVE_CORE.contains(top) ? top : "core";
    }
}
