package dev.basalt.examples.sessions;

import dev.basalt.Basalt;
import java.nio.file.Path;
import java.time.Duration;

/** Logs in, visits or logs out. Each run is a new process, so whatever it finds came from the disk. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length != 3 || !args[1].matches("login|visit|logout")) {
            System.err.println("Usage: java -jar sessions.jar DIR (login USER | visit TOKEN | logout USER)");
            System.exit(2);
        }
        try (Basalt db = Basalt.open(Path.of(args[0]))) {
            Sessions sessions = new Sessions(db, Duration.ofMinutes(1));
            switch (args[1]) {
                case "login" -> System.out.println(sessions.logIn(args[2]));
                case "visit" -> System.out.println(sessions.visit(args[2]).orElse("No such session"));
                default -> sessions.logOutEverywhere(args[2]);
            }
        }
    }
}
