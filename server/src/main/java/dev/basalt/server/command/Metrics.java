package dev.basalt.server.command;

/** The server's figures in Prometheus's text format. */
public final class Metrics {
    private Metrics() {}

    public static String of(Instance instance) {
        StringBuilder text = new StringBuilder();
        for (Figure figure : Figure.of(instance, instance.store.stats())) {
            String name = declare(text, figure.metric(), figure.meaning());
            text.append(name + " " + figure.value() + "\n");
        }
        String name = declare(text, "commands_total", "Commands run.");
        instance.commands
                .calls()
                .forEach((command, count) -> text.append(name + "{command=\"" + command + "\"} " + count + "\n"));
        return text.toString();
    }

    private static String declare(StringBuilder text, String metric, String meaning) {
        String name = "basalt_" + metric;
        text.append("# HELP " + name + " " + meaning + "\n");
        text.append("# TYPE " + name + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
        return name;
    }
}
