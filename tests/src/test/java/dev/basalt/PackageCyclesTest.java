package dev.basalt;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Maven keeps modules free of cycles, and this does the same for the packages within them. */
class PackageCyclesTest {
    private static final String SOURCES = "src/main/java";

    /** Spark's libraries clash with those of this class path. */
    private static final String LEFT_OUT = "spark";

    @Test
    void noPackageDependsOnOneThatDependsOnIt() throws IOException {
        Set<String> sources = sources();
        JavaClasses classes = new ClassFileImporter()
                .withImportOption(location -> sources.contains(sourceOf(location)))
                .importPackages("dev.basalt");

        Set<String> unread = new TreeSet<>(sources);
        classes.forEach(type -> unread.remove(type.getName().replace('.', '/')));
        assertEquals(Set.of(), unread, "their module must be a dependency in tests/pom.xml");

        slices().matching("dev.(**)").should().beFreeOfCycles().check(classes);
    }

    private static String sourceOf(Location location) {
        return location.asURI().toString().replaceAll(".*/(dev/basalt/[^$.]*).*", "$1");
    }

    /** Names such as {@code dev/basalt/Table}, from each module that has packages enough for a cycle. */
    private static Set<String> sources() throws IOException {
        Path root = Path.of("").toAbsolutePath();
        while (!Files.exists(root.resolve("LICENSE"))) {
            root = root.getParent();
        }
        Set<String> sources = new HashSet<>();
        for (Path tree : sourceTrees(root)) {
            try (Stream<Path> files = Files.walk(tree)) {
                List<Path> classes = files.map(tree::relativize)
                        .filter(file -> file.toString().endsWith(".java") && !file.endsWith("package-info.java"))
                        .toList();
                if (classes.stream().map(Path::getParent).distinct().count() > 1) {
                    classes.forEach(file -> sources.add(
                            file.toString().replace(File.separatorChar, '/').replace(".java", "")));
                }
            }
        }
        assertTrue(sources.contains("dev/basalt/Basalt"), "no sources were found under " + root);
        return sources;
    }

    private static List<Path> sourceTrees(Path root) throws IOException {
        try (Stream<Path> modules = Files.find(root, 2, (path, _) -> Files.isDirectory(path.resolve(SOURCES)))) {
            return modules.filter(module -> !module.endsWith(LEFT_OUT))
                    .map(module -> module.resolve(SOURCES))
                    .toList();
        }
    }
}
