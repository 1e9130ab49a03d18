package dev.basalt.report;

/** The data files that a backup holds, and those among them that this run had to write. */
public record BackupReport(int files, long bytes, int copiedFiles, long copiedBytes) {}
