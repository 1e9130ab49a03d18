package dev.basalt.bench.suite;

/** A store gave a wrong result, which fails the whole run. */
final class WrongAnswer extends RuntimeException {
    WrongAnswer(String message) {
        super(message);
    }
}
