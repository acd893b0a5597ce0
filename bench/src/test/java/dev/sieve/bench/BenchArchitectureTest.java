package dev.sieve.bench;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class BenchArchitectureTest {
    @Test
    void packagesHaveNoCycles() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        // The pattern starts above the root package, so that the root is a slice too.
        slices().matching("dev.sieve.(**)")
                .should()
                .beFreeOfCycles()
                .check(new ClassFileImporter()
                        .withImportOption(file -> !file.contains("Test") && !file.contains("Trials"))
                        .importPackages("dev.sieve.bench"));
    }
}
