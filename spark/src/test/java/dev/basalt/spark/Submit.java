package dev.basalt.spark;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.SparkSession;

/** Starts a test's program through Spark's own launcher, with Spark's libraries and the built jar and nothing else. */
final class Submit {
    private Submit() {}

    static SparkSession.Builder session() {
        return SparkSession.builder()
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1");
    }

    /** From the module's directory, once it has been packaged. */
    static ProcessBuilder command(Path scratch, Class<?> program, List<String> options, String... arguments)
            throws IOException {
        Path jars = Files.createDirectories(scratch.resolve("jars"));
        for (String library : Splitter.on(File.pathSeparator)
                .split(Files.readString(Path.of("target/spark.classpath")).strip())) {
            Files.createSymbolicLink(jars.resolve(Path.of(library).getFileName()), Path.of(library));
        }
        String tests = scratch.resolve("program.jar").toString();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", tests, "-C", "target/test-classes", ".");
        String java = System.getProperty("java.home");
        List<String> command = new ArrayList<>(List.of(java + "/bin/java", "-cp", jars + "/*"));
        command.addAll(List.of(org.apache.spark.launcher.JavaModuleOptions.defaultModuleOptionArray()));
        options.stream().filter(option -> option.startsWith("-X")).forEach(command::add);
        command.add("org.apache.spark.deploy.SparkSubmit");
        options.stream().filter(option -> !option.startsWith("-X")).forEach(command::add);
        command.addAll(List.of(
                "--jars", Path.of("target/basalt-spark.jar").toAbsolutePath().toString()));
        command.addAll(List.of("--class", program.getName(), tests));
        command.addAll(List.of(arguments));
        ProcessBuilder process = new ProcessBuilder(command).directory(scratch.toFile());
        process.environment()
                .putAll(Map.of(
                        "JAVA_HOME", java,
                        "SPARK_HOME", scratch.toString(),
                        "SPARK_SCALA_VERSION", "2.13",
                        "SPARK_LOCAL_IP", "127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME", "127.0.0.1"));
        return process;
    }
}
