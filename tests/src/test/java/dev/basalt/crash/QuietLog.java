package dev.basalt.crash;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps the thousands of failures that these tests cause out of the build's output. */
final class QuietLog implements BeforeAllCallback, AfterAllCallback {
    private final Logger logger = Logger.getLogger("dev.basalt");
    private Level level;

    @Override
    public void beforeAll(ExtensionContext context) {
        level = logger.getLevel();
        logger.setLevel(Level.OFF);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        logger.setLevel(level);
    }
}
