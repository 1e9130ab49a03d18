package dev.basalt.report;

import java.util.List;

/**
 * What a check of every checksum and ordering found.
 *
 * @param problems one message for each damaged or missing file, naming it
 */
public record VerifyReport(int files, long bytes, long entries, List<String> problems) {
    public boolean isSound() {
        return problems.isEmpty();
    }
}
